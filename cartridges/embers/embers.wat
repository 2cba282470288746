;; Embers, a small roguelike: its screens and keys. The rules are in rules.wat.
(module
  (import "host" "save" (func $save (param $address i32) (param $size i32)))
  (import "host" "load" (func $load))
  (import "host" "refresh" (func $refresh))

  (import "rules" "memory" (memory 2))
  (import "rules" "State" (global $State i32))
  (import "rules" "SaveEnd" (global $SaveEnd i32))
  (import "rules" "Hero" (global $Hero i32))
  (import "rules" "Open" (global $Open i32))
  (import "rules" "Seen" (global $Seen i32))
  (import "rules" "Light" (global $Light i32))
  (import "rules" "LogLength" (global $LogLength i32))
  (import "rules" "format" (func $format (param i32 i32 i32 i32) (result i32)))
  (import "rules" "message" (func $message (param $number i32) (result i32)))
  (import "rules" "say" (func $say (param $text i32)))
  (import "rules" "kindOf" (func $kindOf (param $id i32) (result i32)))
  (import "rules" "cellOf" (func $cellOf (param $id i32) (result i32)))
  (import "rules" "getFighter" (func $getFighter (param $id i32) (result i32)))
  (import "rules" "isEquipped" (func $isEquipped (param $id i32) (result i32)))
  (import "rules" "hasDaze" (func $hasDaze (param $id i32) (result i32)))
  (import "rules" "monsterAt" (func $monsterAt (param $cell i32) (result i32)))
  (import "rules" "itemAt" (func $itemAt (param $cell i32) (result i32)))
  (import "rules" "carried" (func $carried (param $place i32) (result i32)))
  (import "rules" "bonus" (func $bonus (param $use i32) (result i32)))
  (import "rules" "xpNeeded" (func $xpNeeded (result i32)))
  (import "rules" "begin" (func $begin))
  (import "rules" "measureDistances" (func $measureDistances))
  (import "rules" "lookAround" (func $lookAround))
  (import "rules" "move" (func $move (param $direction i32)))
  (import "rules" "wait" (func $wait))
  (import "rules" "travel" (func $travel (param $cell i32)))
  (import "rules" "fight" (func $fight))
  (import "rules" "explore" (func $explore))
  (import "rules" "descend" (func $descend))
  (import "rules" "use" (func $use (param $id i32)))
  (import "rules" "drop" (func $drop (param $id i32)))

  ;; As in rules.wat.
  [[consts fate 0 Playing Died Won]]
  [[consts use 0 None Heal Bolt Daze Map Weapon Armour Win]]
  [[struct Game fate:u8 floor:u8 level:u8 stairs:u16 xp:i32 turns:i32 kills:i32 messages:i32]]
  [[struct Kind glyph:u8 colour:i32 name:i32 use:u8 power:u8 hp:u8 defence:u8 moves:u8 xp:u8]]
  [[struct Fighter hp:s16 maxHp:s16 power:u8 defence:u8]]

  (global $Columns (export "width") i32 (i32.const 80))
  (global $Rows (export "height") i32 (i32.const 40))
  (global $MapRows i32 (i32.const 33))
  (global $HistoryRows i32 (i32.const 27))
  (global $Night i32 (i32.const 0x0a0a10))
  (global $Panel i32 (i32.const 0x1c1a26))
  (global $Plain i32 (i32.const 0xd8d0c0))
  (global $Dim i32 (i32.const 0x888498))
  (global $Gold i32 (i32.const 0xffd050))
  [[consts key 33 PageUp PageDown End Home Left Up Right Down]]
  (global $keyEnter i32 (i32.const 13))
  (global $keyEscape i32 (i32.const 27))
  (global $keyPeriod i32 (i32.const 190))

  [[reserve Rules 65536]] ;; the first page is the other module's
  [[reserve Foregrounds 4*Columns*Rows fg]]
  [[reserve Backgrounds 4*Columns*Rows bg]]
  [[reserve Characters Columns*Rows chars]]
  [[reserve Line 2*Columns]]
  [[reserve Strings 2048]]

  [[struct Word value:i32]]
  [[reserve RockColours 5*sizeof_Word]]
  (data (offset [[= RockColours]]) ;; by floor
    [[data Word value=0xb89868]] [[data Word value=0x88a868]] [[data Word value=0x70a0b0]]
    [[data Word value=0x9878b0]] [[data Word value=0xd06840]])
  [[reserve Effects 8*sizeof_Word]]
  (data (offset [[= Effects + useHeal*sizeof_Word]]) ;; by use
    [[data Word value="restores # health"]]
    [[data Word value="# damage to the nearest foe"]]
    [[data Word value="dazes foes in sight for # turns"]]
    [[data Word value="reveals the floor"]]
    [[data Word value="+# attack"]]
    [[data Word value="+# defence"]]
    [[data Word value="what you came for"]])

  [[consts view 0 Title Map Use Drop History]]
  (global $view (mut i32) (i32.const 0))
  (global $notice (mut i32) (i32.const 0)) ;; text for the title screen
  (global $pointer (mut i32) (i32.const 0)) ;; the cell under the mouse
  (global $scroll (mut i32) (i32.const 0)) ;; messages back from the newest
  (global $firstNews (mut i32) (i32.const 0)) ;; the first message since the last key

  (func $next (param $n i32) (result i32) (i32.add (local.get $n) (i32.const 1)))
  (func $min (param $a i32) (param $b i32) (result i32)
    (select (local.get $a) (local.get $b) (i32.lt_s (local.get $a) (local.get $b))))
  (func $at (param $map i32) (param $cell i32) (result i32)
    (i32.load8_u (i32.add (local.get $map) (local.get $cell))))
  (func $word (param $table i32) (param $index i32) (result i32)
    (i32.add (local.get $table) (i32.shl (local.get $index) (i32.const 2))))

  ;; ---- Drawing. Colours are 0xRRGGBB, and a place is a cell: y * Columns + x.
  (func $shade (param $colour i32) (param $light i32) (result i32)
    (i32.shr_u
      (i32.or (i32.and (i32.mul (i32.and [[= $colour]] [[= 0xff00ff]]) [[= $light]])
                       (i32.const 0xff00ff00))
              (i32.and (i32.mul (i32.and [[= $colour]] [[= 0x00ff00]]) [[= $light]])
                       (i32.const 0x00ff0000)))
      (i32.const 8)))

  (func $put (param $cell i32) (param $glyph i32) (param $colour i32)
    (i32.store8 (i32.add [[= Characters]] (local.get $cell)) (local.get $glyph))
    (i32.store (call $word [[= Foregrounds]] [[= $cell]]) (i32.shl [[= $colour]] (i32.const 8))))

  (func $tint (param $cell i32) (param $colour i32)
    (i32.store (call $word [[= Backgrounds]] [[= $cell]]) (i32.shl [[= $colour]] (i32.const 8))))

  (func $fill (param $cell i32) (param $count i32) (param $glyph i32) (param $background i32)
    (loop $each
      (if (local.get $count) (then
        (call $put (local.get $cell) (local.get $glyph) [[= Dim]])
        (call $tint (local.get $cell) (local.get $background))
        (local.set $cell (call $next (local.get $cell)))
        (local.set $count (i32.sub (local.get $count) (i32.const 1)))
        (br $each)))))

  ;; What is in braces names a key, and stands out. Returns the cell after the text.
  (func $text (param $cell i32) (param $colour i32) (param $text i32) (result i32)
    (local $c i32) (local $ink i32)
    (local.set $ink (local.get $colour))
    (loop $each
      (local.set $c (i32.load8_u (local.get $text)))
      (local.set $text (call $next (local.get $text)))
      (if (i32.eq (local.get $c) [[= '{']]) (then (local.set $ink [[= Gold]]) (br $each)))
      (if (i32.eq (local.get $c) [[= '}']]) (then (local.set $ink [[= $colour]]) (br $each)))
      (if (local.get $c) (then
        (call $put (local.get $cell) (local.get $c) (local.get $ink))
        (local.set $cell (call $next (local.get $cell)))
        (br $each))))
    (local.get $cell))

  (func $write (param $cell i32) (param $colour i32) (param $text i32)
    (drop (call $text (local.get $cell) (local.get $colour) (local.get $text))))

  ;; The text with $a and $b in place of % or #. It lasts until the next call.
  (func $with (param $text i32) (param $a i32) (param $b i32) (result i32)
    (drop (call $format [[= Line]] (local.get $text) (local.get $a) (local.get $b)))
    [[= Line]])

  (func $boxRow (param $cell i32) (param $width i32) (param $glyphs i32)
    (call $fill (local.get $cell) (local.get $width) (call $at [[= $glyphs]] [[= 1]]) [[= Panel]])
    (call $put (local.get $cell) (call $at (local.get $glyphs) (i32.const 0)) [[= Dim]])
    (call $put (i32.sub (i32.add (local.get $cell) (local.get $width)) (i32.const 1))
      (call $at (local.get $glyphs) (i32.const 2)) [[= Dim]]))

  (func $box (param $corner i32) (param $width i32) (param $inside i32) (param $title i32)
    (call $boxRow (local.get $corner) (local.get $width) [[s "\xc9\xcd\xbb"]])
    (call $write (i32.add (local.get $corner) (i32.const 2)) [[= Plain]] (local.get $title))
    (loop $each
      (local.set $corner (i32.add (local.get $corner) [[= Columns]]))
      (call $boxRow (local.get $corner) (local.get $width) [[s "\xba \xba"]])
      (br_if $each (local.tee $inside (i32.sub (local.get $inside) (i32.const 1)))))
    (call $boxRow (i32.add [[= $corner]] [[= Columns]]) (local.get $width) [[s "\xc8\xcd\xbc"]]))

  ;; ---- The title

  ;; Draws each # as a block two cells wide.
  (func $banner (param $cell i32) (param $colour i32) (param $row i32)
    (loop $each
      (if (i32.eq (i32.load8_u (local.get $row)) [[= '#']]) (then
        (call $write (local.get $cell) (local.get $colour) [[s "\xdb\xdb"]])))
      (local.set $cell (i32.add (local.get $cell) (i32.const 2)))
      (br_if $each (i32.load8_u (local.tee $row (call $next (local.get $row)))))))

  (func $scramble (param $n i32) (result i32)
    (local.set $n (i32.mul (local.get $n) (i32.const 0x9e3779b1)))
    (i32.shr_u (i32.mul (i32.xor (local.get $n) (i32.shr_u (local.get $n) (i32.const 15)))
                        (i32.const 0x85ebca6b))
               (i32.const 24)))

  ;; A glow that grows towards the bottom, with sparks in it.
  (func $drawHearth
    (local $cell i32) (local $heat i32)
    (local.set $cell [[= 26*Columns]])
    (loop $each
      (local.set $heat (i32.sub (i32.div_u (local.get $cell) [[= Columns]]) (i32.const 25)))
      (call $tint (local.get $cell) (i32.add [[= Night]]
        (call $shade (i32.const 0xb03000) (i32.mul (local.get $heat) (local.get $heat)))))
      (if (i32.lt_u (call $scramble (local.get $cell)) (i32.mul [[= $heat]] (i32.const 3))) (then
        (call $put (local.get $cell)
          (call $at [[s "\xfa\xf9\x07'"]] (i32.and (call $scramble [[= $cell]]) (i32.const 3)))
          (call $shade [[= 0xffb040]] (i32.add [[= 110]] (i32.mul (local.get $heat) [[= 10]]))))))
      (br_if $each (i32.lt_u (local.tee $cell (call $next (local.get $cell))) [[= Columns*Rows]]))))

  (func $drawTitle
    (call $drawHearth)
    (call $banner [[= 7*Columns + 10]] [[= 0xffe890]] [[s "#### #   # ###  #### ###   ###"]])
    (call $banner [[= 8*Columns + 10]] [[= 0xffd060]] [[s "#    ## ## #  # #    #  # #"]])
    (call $banner [[= 9*Columns + 10]] [[= 0xffa840]] [[s "###  # # # ###  ###  ###   ##"]])
    (call $banner [[= 10*Columns + 10]] [[= 0xf07830]] [[s "#    #   # #  # #    # #     #"]])
    (call $banner [[= 11*Columns + 10]] [[= 0xc84828]] [[s "#### #   # ###  #### #  # ###"]])
    (call $write [[= 15*Columns + 18]] [[= Dim]] [[s "Every hearth in the village has gone cold."]])
    (call $write [[= 16*Columns + 18]] [[= Dim]] [[s "Take back the Last Ember from the wyrm."]])
    (call $write [[= 20*Columns + 29]] [[= Plain]] [[s "{N}  New game"]])
    (call $write [[= 22*Columns + 29]] [[= Plain]] [[s "{C}  Continue a saved game"]])
    (call $write [[= 24*Columns + 32]] [[= 0xf07860]] (global.get $notice)))

  ;; ---- The map and what is under it
  (func $putEntity (param $id i32)
    (local $kind i32)
    (local.set $kind (call $kindOf (local.get $id)))
    (call $put (call $cellOf [[= $id]]) [[load $kind Kind.glyph]] [[load $kind Kind.colour]]))

  ;; The monster in sight there, or else the item; or 0.
  (func $thingAt (param $cell i32) (result i32)
    (local $id i32)
    (if (call $at (global.get $Light) (local.get $cell))
      (then (local.set $id (call $monsterAt (local.get $cell)))))
    (select (local.get $id) (call $itemAt (local.get $cell)) (local.get $id)))

  (func $drawCell (param $cell i32)
    (local $light i32) (local $colour i32) (local $id i32)
    (local.set $colour (i32.load (call $word [[= RockColours - 4]] [[load $State Game.floor]])))
    (if (i32.eqz (local.tee $light (call $at (global.get $Light) (local.get $cell)))) (then
      (local.set $colour (i32.const 0x8890c8))
      (local.set $light (i32.const 100))))
    (local.set $colour (call $shade (local.get $colour) (local.get $light)))
    (if (i32.eqz (call $at (global.get $Open) (local.get $cell))) (then
      (call $put (local.get $cell) [[= '\xb0']] (call $shade (local.get $colour) (i32.const 170)))
      (return (call $tint (local.get $cell) (local.get $colour)))))
    (call $put (local.get $cell) [[= '\xfa']] (local.get $colour))
    (call $tint (local.get $cell) (i32.add [[= Night]] (call $shade [[= $colour]] (i32.const 56))))
    (if (i32.eq (local.get $cell) [[load $State Game.stairs]])
      (then (call $put (local.get $cell) [[= '>']] [[= Gold]])))
    (if (local.tee $id (call $thingAt (local.get $cell))) (then (call $putEntity (local.get $id)))))

  (func $drawMap
    (local $cell i32)
    (loop $each
      (if (call $at (global.get $Seen) (local.get $cell)) (then (call $drawCell (local.get $cell))))
      (br_if $each (i32.lt_u (local.tee $cell (call $next [[= $cell]])) [[= Columns*MapRows]])))
    (call $putEntity (i32.const 0)))

  (func $drawBar (param $cell i32) (param $colour i32) (param $label i32) (param $value i32)
      (param $most i32)
    (call $fill (local.get $cell) (i32.const 18) [[= ' ']] (call $shade [[= $colour]] [[= 80]]))
    (call $fill (local.get $cell)
      (call $min [[= 18]] (i32.div_u (i32.mul (local.get $value) [[= 18]]) (local.get $most)))
      [[= ' ']] (local.get $colour))
    (call $write (call $next (local.get $cell)) (i32.const 0xffffff)
      (call $with (local.get $label) (local.get $value) (local.get $most))))

  (func $drawStatus
    (call $fill [[= MapRows*Columns]] [[= Columns]] [[= ' ']] [[= Panel]])
    (call $drawBar [[= MapRows*Columns + 1]] (i32.const 0xb03830) [[s "Health #/#"]]
      [[load $Hero Fighter.hp]] [[load $Hero Fighter.maxHp]])
    (call $drawBar [[= MapRows*Columns + 20]] (i32.const 0x4060b0) [[s "XP #/#"]]
      [[load $State Game.xp]] (call $xpNeeded))
    (call $write [[= MapRows*Columns + 39]] [[= Plain]] (call $with [[s "Level {#}  Attack {#}"]]
      [[load $State Game.level]]
      (i32.add [[load $Hero Fighter.power]] (call $bonus [[= useWeapon]]))))
    (call $write [[= MapRows*Columns + 59]] [[= Plain]] (call $with [[s "Defence {#}  Floor {#}"]]
      (call $bonus [[= useArmour]]) [[load $State Game.floor]])))

  ;; Draws messages upwards from $cell, starting with the one before $end. Old ones are dimmed.
  (func $drawLog (param $cell i32) (param $rows i32) (param $end i32) (param $firstBright i32)
    (local $entry i32)
    (loop $each
      (if (i32.mul (local.get $rows) (local.get $end)) (then
        (local.set $entry (call $message (local.tee $end (i32.sub (local.get $end) (i32.const 1)))))
        (call $write (local.get $cell)
          (call $shade (i32.load (local.get $entry))
            (select [[= 256]] [[= 140]] (i32.ge_u (local.get $end) (local.get $firstBright))))
          (i32.add (local.get $entry) (i32.const 4)))
        (local.set $cell (i32.sub (local.get $cell) [[= Columns]]))
        (local.set $rows (i32.sub (local.get $rows) (i32.const 1)))
        (br $each)))))

  (func $effectOf (param $kind i32) (result i32)
    (call $with (i32.load (call $word [[= Effects]] [[load $kind Kind.use]]))
      [[load $kind Kind.power]] (i32.const 0)))

  (func $describe (param $cell i32) (param $id i32)
    (local $kind i32) (local $fighter i32)
    (local.set $kind (call $kindOf (local.get $id)))
    (local.set $fighter (call $getFighter (local.get $id)))
    (call $write (local.get $cell) [[load $kind Kind.colour]] [[load $kind Kind.name]])
    (local.set $cell (i32.add (local.get $cell) [[= Columns]]))
    (if [[load $kind Kind.use]]
      (then (return (call $write (local.get $cell) [[= Plain]] (call $effectOf [[= $kind]])))))
    (local.set $cell (call $text (local.get $cell) [[= Plain]] (call $with [[s "health #/#"]]
      [[load $fighter Fighter.hp]] [[load $fighter Fighter.maxHp]])))
    (if (i32.eqz (local.get $id)) (then (return)))
    (call $write (local.get $cell) [[= Plain]] (call $with [[s ", attack #%"]]
      [[load $fighter Fighter.power]]
      (select [[s ", dazed"]]
        (select [[s ", fast"]] [[s ""]] (i32.gt_u [[load $kind Kind.moves]] (i32.const 1)))
        (call $hasDaze (local.get $id))))))

  ;; Nothing is drawn at cell 0, where the mouse is until it moves.
  (func $pointerIsOnMap (result i32)
    (i32.lt_u (i32.sub (global.get $pointer) (i32.const 1)) [[= Columns*MapRows - 1]]))

  (func $drawHover
    (local $cell i32) (local $id i32)
    (if (i32.eqz (call $pointerIsOnMap)) (then (return)))
    (if (i32.eqz (call $at (global.get $Seen) (local.tee $cell [[= $pointer]]))) (then (return)))
    (call $tint (local.get $cell) (i32.const 0x5068a0))
    (if (i32.eq (local.get $cell) (call $cellOf (i32.const 0)))
      (then (return (call $describe [[= 35*Columns + 46]] (i32.const 0)))))
    (if (local.tee $id (call $thingAt (local.get $cell)))
      (then (return (call $describe [[= 35*Columns + 46]] (local.get $id)))))
    (call $write [[= 35*Columns + 46]] [[= Dim]]
      (select [[s "stairs down"]]
        (select [[s "floor: click to walk there"]] [[s "rock"]] (call $at [[= $Open]] [[= $cell]]))
        (i32.eq (local.get $cell) [[load $State Game.stairs]]))))

  (func $drawKeys
    (call $fill [[= 39*Columns]] [[= Columns]] [[= ' ']] [[= Panel]])
    (call $write
      (call $text [[= 39*Columns + 1]] [[= Dim]]
        [[s "{\x1b\x18\x19\x1a} move  {.} wait  {F}ight  e{X}plore  {>} stairs  "]])
      [[= Dim]] [[s "{I}tems  {D}rop  {M}essages  {S}ave"]]))

  ;; ---- Panels
  (func $drawPack (param $title i32)
    (local $place i32) (local $id i32) (local $kind i32) (local $cell i32)
    (call $box [[= 8*Columns + 8]] (i32.const 64) (i32.const 14) (local.get $title))
    (if (i32.eqz (call $carried (i32.const 0)))
      (then (return (call $write [[= 10*Columns + 11]] [[= Dim]] [[s "Your pack is empty."]]))))
    (local.set $cell [[= 10*Columns + 11]])
    (loop $each
      (local.set $kind (call $kindOf (local.tee $id (call $carried (local.get $place)))))
      (call $put (local.get $cell) (i32.add [[= 'a']] (local.get $place)) [[= Gold]])
      (call $put (i32.add [[= $cell]] [[= 2]]) [[load $kind Kind.glyph]] [[load $kind Kind.colour]])
      (call $write (i32.add (local.get $cell) (i32.const 4)) [[= Plain]] [[load $kind Kind.name]])
      (call $write
        (call $text (i32.add (local.get $cell) [[= 26]]) [[= Dim]] (call $effectOf [[= $kind]]))
        [[= Dim]] (select [[s ", {equipped}"]] [[s ""]] (call $isEquipped (local.get $id))))
      (local.set $cell (i32.add (local.get $cell) [[= Columns]]))
      (br_if $each (call $carried (local.tee $place (call $next (local.get $place)))))))

  (func $drawHistory
    (call $box [[= 2*Columns + 14]] (i32.const 52) [[= HistoryRows]]
      [[s " Messages ({\x18\x19} scroll, {Esc} close) "]])
    (call $drawLog [[= (2 + HistoryRows)*Columns + 17]] [[= HistoryRows]]
      (i32.sub [[load $State Game.messages]] (global.get $scroll)) (i32.const 0)))

  (func $drawEnding (param $title i32) (param $text i32)
    (call $box [[= 11*Columns + 14]] (i32.const 52) (i32.const 8) (local.get $title))
    (call $write [[= 13*Columns + 17]] [[= Plain]] (local.get $text))
    (call $write [[= 15*Columns + 17]] [[= Dim]] (call $with [[s "You got to floor #, level #,"]]
      [[load $State Game.floor]] [[load $State Game.level]]))
    (call $write [[= 16*Columns + 17]] [[= Dim]] (call $with [[s "and slew # foes in # turns."]]
      [[load $State Game.kills]] [[load $State Game.turns]]))
    (call $write [[= 18*Columns + 17]] [[= Dim]] [[s "Press {Esc} for the title."]]))

  (func $drawGame
    (call $drawMap)
    (call $drawStatus)
    (call $drawLog [[= 38*Columns + 1]] [[= 5]] [[load $State Game.messages]] [[= $firstNews]])
    (call $drawKeys)
    (if (i32.eq (global.get $view) [[= viewMap]]) (then (call $drawHover)))
    (if (i32.eq (global.get $view) [[= viewUse]])
      (then (call $drawPack [[s " Use or equip which? ({Esc} close) "]])))
    (if (i32.eq (global.get $view) [[= viewDrop]])
      (then (call $drawPack [[s " Drop which? ({Esc} close) "]])))
    (if (i32.eq (global.get $view) [[= viewHistory]]) (then (call $drawHistory)))
    (if (i32.eq [[load $State Game.fate]] [[= fateDied]])
      (then (call $drawEnding [[s " You have died "]] [[s "The village stays cold."]])))
    (if (i32.eq [[load $State Game.fate]] [[= fateWon]])
      (then (call $drawEnding [[s " {You have won} "]] [[s "Every hearth burns again."]]))))

  (func $draw
    (call $fill (i32.const 0) [[= Columns*Rows]] [[= ' ']] [[= Night]])
    (if (global.get $view) (then (call $drawGame)) (else (call $drawTitle)))
    (call $refresh))

  ;; ---- Keys
  (func $show (param $view i32)
    (global.set $view (local.get $view))
    (global.set $scroll (i32.const 0))
    (global.set $notice [[s ""]]))

  (func $saveSize (result i32) (i32.sub (global.get $SaveEnd) (global.get $State)))

  ;; 0 to 3 for up, right, down and left on the arrows, the keypad or K L J H; otherwise -1.
  (func $directionOf (param $key i32) (result i32)
    (local $i i32)
    (loop $each
      (if (i32.eq (call $at [[s "\x26\x27\x28\x25\x68\x66\x62\x64KLJH"]] [[= $i]]) (local.get $key))
        (then (return (i32.and (local.get $i) (i32.const 3)))))
      (br_if $each (i32.lt_u (local.tee $i (call $next (local.get $i))) (i32.const 12))))
    (i32.const -1))

  (func $onMapKey (param $key i32) (param $isShifted i32)
    (if (i32.ge_s (call $directionOf (local.get $key)) (i32.const 0))
      (then (call $move (call $directionOf (local.get $key)))))
    (if (i32.eq (local.get $key) [[= keyPeriod]])
      (then (if (local.get $isShifted) (then (call $descend)) (else (call $wait)))))
    (if (i32.and (i32.eq (local.get $key) [[= keyEnter]]) (call $pointerIsOnMap))
      (then (call $travel (global.get $pointer))))
    (if (i32.eq (local.get $key) [[= 'F']]) (then (call $fight)))
    (if (i32.eq (local.get $key) [[= 'X']]) (then (call $explore)))
    (if (i32.eq (local.get $key) [[= 'I']]) (then (call $show [[= viewUse]])))
    (if (i32.eq (local.get $key) [[= 'D']]) (then (call $show [[= viewDrop]])))
    (if (i32.eq (local.get $key) [[= 'M']]) (then (call $show [[= viewHistory]])))
    (if (i32.eq (local.get $key) [[= 'S']]) (then
      (call $save (global.get $State) (call $saveSize))
      (call $say [[s "The game is saved."]]))))

  (func $onPackKey (param $key i32)
    (local $place i32) (local $id i32)
    (local.set $place (i32.sub (local.get $key) [[= 'A']]))
    (if (i32.ge_u (local.get $place) (i32.const 26)) (then (return)))
    (if (i32.eqz (local.tee $id (call $carried (local.get $place)))) (then (return)))
    (if (i32.eq (global.get $view) [[= viewUse]])
      (then (call $use (local.get $id)))
      (else (call $drop (local.get $id))))
    (call $show [[= viewMap]]))

  (func $onHistoryKey (param $key i32)
    (local $by i32) (local $to i32)
    (if (i32.eq (local.get $key) [[= keyUp]]) (then (local.set $by (i32.const 1))))
    (if (i32.eq (local.get $key) [[= keyDown]]) (then (local.set $by (i32.const -1))))
    (if (i32.eq (local.get $key) [[= keyPageUp]]) (then (local.set $by [[= HistoryRows]])))
    (if (i32.eq (local.get $key) [[= keyPageDown]]) (then (local.set $by [[= -HistoryRows]])))
    (local.set $to (call $min (i32.add (global.get $scroll) (local.get $by))
      (i32.sub (call $min [[load $State Game.messages]] [[= $LogLength]]) [[= HistoryRows]])))
    (global.set $scroll (select (local.get $to) [[= 0]] (i32.gt_s (local.get $to) [[= 0]]))))

  (func $onKey (param $key i32) (param $isShifted i32)
    (if (i32.eq (global.get $view) [[= viewTitle]]) (then
      (if (i32.eq (local.get $key) [[= 'C']]) (then (call $load)))
      (if (i32.eq (local.get $key) [[= 'N']]) (then
        (global.set $firstNews (i32.const 0))
        (call $begin)
        (call $show [[= viewMap]])))
      (return)))
    (if (i32.eq (local.get $key) [[= keyEscape]])
      (then (return (call $show (select [[= viewTitle]] [[= viewMap]] [[load $State Game.fate]])))))
    (if [[load $State Game.fate]] (then (return)))
    (if (i32.eq (global.get $view) [[= viewMap]])
      (then (return (call $onMapKey (local.get $key) (local.get $isShifted)))))
    (if (i32.eq (global.get $view) [[= viewHistory]])
      (then (call $onHistoryKey (local.get $key)))
      (else (call $onPackKey (local.get $key)))))

  ;; ---- What the console calls
  (func (export "initialise") (param i32 i32 i32)
    (call $show [[= viewTitle]])
    (call $draw))

  (func (export "input") (param $key i32) (param $modifiers i32)
    (global.set $firstNews [[load $State Game.messages]])
    (call $onKey (local.get $key) (i32.and (local.get $modifiers) (i32.const 1)))
    (call $draw))

  (func (export "hover") (param $x i32) (param $y i32)
    (global.set $pointer (i32.add (i32.mul (local.get $y) [[= Columns]]) (local.get $x)))
    (call $draw))

  ;; A slot of another size is from another version of the game.
  (func (export "loadAddress") (param $size i32) (result i32)
    (select (global.get $State) (i32.const 0) (i32.eq (local.get $size) (call $saveSize))))

  (func (export "loadSucceeded")
    (global.set $firstNews [[load $State Game.messages]])
    (call $measureDistances) ;; a saved game has neither these nor the light
    (call $lookAround)
    (call $say [[s "Welcome back."]])
    (call $show [[= viewMap]])
    (call $draw))

  (func (export "loadFailed")
    (global.set $notice [[s "There is no saved game."]])
    (call $draw))

  (export "memory" (memory 0))
  (data (offset [[= Strings]]) [[strings]])
)
