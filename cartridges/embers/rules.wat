;; The rules of Embers. embers.wat draws them, and shares this module's memory.
;; A cell is y * Columns + x. Entity 0 is the hero, so 0 also stands for "no monster or item".
(module
  (import "host" "rng" (func $rng (param $min i32) (param $max i32) (result i32)))
  (memory (export "memory") 2)

  (global $Columns i32 (i32.const 80))
  (global $Cells i32 (i32.const 2640))
  (global $LastFloor i32 (i32.const 5))
  (global $PackSize i32 (i32.const 12))
  (global $LogLength (export "LogLength") i32 (i32.const 128))
  (global $maxEntities i32 (i32.const 96))
  (global $Plain i32 (i32.const 0xd8d0c0))
  (global $Good i32 (i32.const 0x88d878))
  (global $Bad i32 (i32.const 0xf07860))
  (global $Grand i32 (i32.const 0xffd050))

  ;; embers.wat repeats these four lines and Fighter.
  [[consts fate 0 Playing Died Won]]
  [[consts use 0 None Heal Bolt Daze Map Weapon Armour Win]]
  [[struct Game fate:u8 floor:u8 level:u8 stairs:u16 xp:i32 turns:i32 kills:i32 messages:i32]]
  [[struct Kind glyph:u8 colour:i32 name:i32 use:u8 power:u8 hp:u8 defence:u8 moves:u8 xp:u8]]

  [[struct Entity mask:i64]]
  [[component Look kind:u8]]
  [[component Position cell:u16]]
  [[component Fighter hp:s16 maxHp:s16 power:u8 defence:u8]]
  [[component Daze turns:u8]]
  [[component Monster]]
  [[component Awake]]
  [[component Item]]
  [[component Dropped]]
  [[component Carried]]
  [[component Equipped]]

  [[reserve Null 16]]
  ;; A saved game is all from here to SaveEnd, none of which holds an address.
  [[reserve State sizeof_Game State]]
  [[reserve Entities maxEntities*sizeof_Entity]]
  [[reserve Looks maxEntities*sizeof_Look]]
  [[reserve Positions maxEntities*sizeof_Position]]
  [[reserve Fighters maxEntities*sizeof_Fighter Hero]]
  [[reserve Dazes maxEntities*sizeof_Daze]]
  [[reserve Open Cells Open]]
  [[reserve Seen Cells Seen]] ;; 1 if only mapped, 3 once lit
  [[reserve Log LogLength*Columns]] ;; a colour, then text
  [[reserve SaveEnd 0 SaveEnd]]
  [[reserve Light Cells Light]]
  [[reserve Distances Cells]]
  [[reserve ByDistance 2*Cells]] ;; the open cells, nearest to the hero first, then a 0
  [[reserve Rooms 2*12]]
  [[reserve Strings 1536]]

  ;; Later monsters and potions or scrolls come on deeper floors. Each floor has one piece of gear.
  [[consts kind 0 Hero Rat Goblin Wolf Skeleton Ogre Wraith Wyrm Potion Map Bolt Daze Gear]]
  [[reserve Kinds 18*sizeof_Kind]]
  (data (offset [[= Kinds]])
    [[data Kind glyph='@' colour=0xffffff name="yourself" hp=36 power=5]]
    [[data Kind glyph='r' colour=0xc8a888 name="rat" hp=5 power=3 moves=1 xp=3]]
    [[data Kind glyph='g' colour=0x80e060 name="goblin" hp=9 power=4 defence=1 moves=1 xp=6]]
    [[data Kind glyph='w' colour=0xa8c0d8 name="wolf" hp=11 power=4 moves=2 xp=9]]
    [[data Kind glyph='s' colour=0xf0f0d8 name="skeleton" hp=17 power=7 defence=4 moves=1 xp=14]]
    [[data Kind glyph='O' colour=0xe8a048 name="ogre" hp=34 power=12 defence=1 moves=1 xp=22]]
    [[data Kind glyph='W' colour=0xc898ff name="wraith" hp=25 power=9 defence=3 moves=2 xp=30]]
    [[data Kind glyph='D' colour=0xff5040 name="wyrm" hp=110 power=17 defence=5 moves=1 xp=99]]
    [[data Kind glyph='!' colour=0xff70a8 name="healing potion" use=useHeal power=25]]
    [[data Kind glyph='?' colour=0xe8d8a8 name="scroll of mapping" use=useMap]]
    [[data Kind glyph='?' colour=0x78d8ff name="scroll of lightning" use=useBolt power=28]]
    [[data Kind glyph='?' colour=0xe090ff name="scroll of dazing" use=useDaze power=5]]
    [[data Kind glyph='/' colour=0xc0d0e0 name="dagger" use=useWeapon power=2]]
    [[data Kind glyph='[' colour=0xd09860 name="leather jerkin" use=useArmour power=2]]
    [[data Kind glyph='/' colour=0x90e0ff name="long sword" use=useWeapon power=5]]
    [[data Kind glyph='[' colour=0xb0c8e0 name="coat of mail" use=useArmour power=5]]
    [[data Kind glyph='/' colour=0xffe080 name="rune axe" use=useWeapon power=8]]
    [[data Kind glyph='\x0f' colour=0xffa030 name="Last Ember" use=useWin]])
  (global $kindEmber i32 [[= kindGear + LastFloor]])

  [[reserve Steps 4]]
  (data (offset [[= Steps]]) "\b0\01\50\ff") ;; up, right, down and left, as signed bytes

  (global $threat (mut i32) (i32.const 0)) ;; the nearest monster in sight
  (global $goal (mut i32) (i32.const 0)) ;; the cell that exploring is heading for
  (global $strength (mut i32) (i32.const 0)) ;; of the scroll being read

  (func $min (param $a i32) (param $b i32) (result i32)
    (select (local.get $a) (local.get $b) (i32.lt_s (local.get $a) (local.get $b))))
  (func $max (param $a i32) (param $b i32) (result i32)
    (select (local.get $a) (local.get $b) (i32.gt_s (local.get $a) (local.get $b))))
  (func $next (param $n i32) (result i32) (i32.add (local.get $n) (i32.const 1)))
  (func $at (param $map i32) (param $cell i32) (result i32)
    (i32.load8_u (i32.add (local.get $map) (local.get $cell))))
  (func $mark (param $map i32) (param $cell i32) (param $value i32)
    (i32.store8 (i32.add (local.get $map) (local.get $cell)) (local.get $value)))

  ;; ---- Messages

  ;; Each returns where it stopped.
  (func $writeNumber (param $to i32) (param $n i32) (result i32)
    (if (i32.ge_u (local.get $n) (i32.const 10)) (then
      (local.set $to (call $writeNumber (local.get $to) (i32.div_u [[= $n]] (i32.const 10))))))
    (i32.store16 (local.get $to) (i32.add [[= '0']] (i32.rem_u (local.get $n) (i32.const 10))))
    (call $next (local.get $to)))

  ;; Copies text, with % standing for the next of $a and $b as a string, and # as a number.
  (func $format (export "format")
      (param $to i32) (param $text i32) (param $a i32) (param $b i32) (result i32)
    (local $c i32)
    (loop $each
      (i32.store8 (local.get $to) (local.tee $c (i32.load8_u (local.get $text))))
      (local.set $text (call $next (local.get $text)))
      (if (i32.eq (local.get $c) [[= '%']]) (then
        (local.set $to (call $format (local.get $to) (local.get $a) (i32.const 0) (i32.const 0)))
        (local.set $a (local.get $b))
        (br $each)))
      (if (i32.eq (local.get $c) [[= '#']]) (then
        (local.set $to (call $writeNumber (local.get $to) (local.get $a)))
        (local.set $a (local.get $b))
        (br $each)))
      (if (local.get $c) (then (local.set $to (call $next (local.get $to))) (br $each))))
    (local.get $to))

  (func $message (export "message") (param $number i32) (result i32)
    (i32.add [[= Log]] (i32.mul (i32.rem_u (local.get $number) [[= LogLength]]) [[= Columns]])))

  (func $report (param $colour i32) (param $text i32) (param $a i32) (param $b i32)
    (local $entry i32)
    (local.set $entry (call $message [[load State Game.messages]]))
    [[store State Game.messages (call $next [[load State Game.messages]])]]
    (i32.store (local.get $entry) (local.get $colour))
    (drop (call $format (i32.add (local.get $entry) (i32.const 4)) [[= $text]] [[= $a]] [[= $b]])))

  (func $say (export "say") (param $text i32)
    (call $report [[= Plain]] (local.get $text) (i32.const 0) (i32.const 0)))

  ;; ---- Entities
  (func $getEntity (param $id i32) (result i32)
    (i32.add [[= Entities]] (i32.mul (local.get $id) [[= sizeof_Entity]])))
  (func $destroy (param $id i32) [[store (call $getEntity (local.get $id)) Entity.mask 0]])
  (func $kindOf (export "kindOf") (param $id i32) (result i32)
    (i32.add [[= Kinds]]
      (i32.mul [[load (call $getLook (local.get $id)) Look.kind]] [[= sizeof_Kind]])))
  (func $nameOf (param $id i32) (result i32) [[load (call $kindOf (local.get $id)) Kind.name]])
  (func $cellOf (export "cellOf") (param $id i32) (result i32)
    [[load (call $getPosition (local.get $id)) Position.cell]])
  (export "getFighter" (func $getFighter))
  (export "isEquipped" (func $isEquipped))
  (export "hasDaze" (func $hasDaze))

  ;; The first entity after $id that has just the $wanted ones of the $tested components.
  (func $after (param $id i32) (param $tested i64) (param $wanted i64) (result i32)
    (loop $each
      (local.set $id (i32.rem_u (call $next (local.get $id)) [[= maxEntities]]))
      (br_if $each (i32.and (i32.ne (local.get $id) (i32.const 0)) (i64.ne (local.get $wanted)
        (i64.and [[load (call $getEntity (local.get $id)) Entity.mask]] (local.get $tested))))))
    (local.get $id))

  (func $find (param $cell i32) (param $mask i64) (result i32)
    (local $id i32)
    (local.set $mask (i64.or (local.get $mask) [[=64 Mask_Position]]))
    (loop $each
      (if (local.tee $id (call $after (local.get $id) (local.get $mask) (local.get $mask))) (then
        (br_if $each (i32.ne (call $cellOf (local.get $id)) (local.get $cell))))))
    (local.get $id))
  (func $monsterAt (export "monsterAt") (param $cell i32) (result i32)
    (call $find (local.get $cell) [[=64 Mask_Monster]]))
  (func $itemAt (export "itemAt") (param $cell i32) (result i32)
    (call $find (local.get $cell) [[=64 Mask_Item]]))

  ;; The item at that place in the pack, counted from 0.
  (func $carried (export "carried") (param $place i32) (result i32)
    (local $id i32)
    (loop $each
      (if (local.tee $id (call $after [[= $id]] [[=64 Mask_Carried]] [[=64 Mask_Carried]])) (then
        (local.set $place (i32.sub (local.get $place) (i32.const 1)))
        (br_if $each (i32.ge_s (local.get $place) (i32.const 0))))))
    (local.get $id))

  (func $spawn (param $kind i32) (param $cell i32)
    (local $id i32) (local $k i32) (local $hp i32) (local $power i32)
    (if (local.get $kind) (then (local.set $id (call $after (i32.const 0) [[=64 -1]] [[=64 0]]))))
    [[attach $id Look kind=$kind]]
    [[attach $id Position cell=$cell]]
    (local.set $k (call $kindOf (local.get $id)))
    (local.set $hp [[load $k Kind.hp]])
    (local.set $power [[load $k Kind.power]])
    (if [[load $k Kind.use]] (then (return (call $setItem (local.get $id)))))
    [[attach $id Fighter hp=$hp maxHp=$hp power=$power defence=[[load $k Kind.defence]]]]
    (if (local.get $id) (then (call $setMonster (local.get $id)))))

  ;; ---- Paths and sight
  (func $beside (param $cell i32) (param $direction i32) (result i32)
    (i32.add (local.get $cell) (i32.load8_s (i32.add [[= Steps]] (local.get $direction)))))
  (func $distance (param $cell i32) (result i32) (call $at [[= Distances]] (local.get $cell)))
  (func $nearest (param $rank i32) (result i32)
    (i32.load16_u (i32.add [[= ByDistance]] (i32.shl (local.get $rank) (i32.const 1)))))

  ;; A breadth-first search from the hero, who is at distance 1. Rock stays at 0.
  (func $measureDistances (export "measureDistances")
    (local $rank i32) (local $end i32) (local $from i32) (local $to i32) (local $direction i32)
    (memory.fill [[= Distances]] (i32.const 0) [[= sizeof_Distances + sizeof_ByDistance]])
    (i32.store16 (local.tee $end [[= ByDistance]]) (local.tee $from (call $cellOf (i32.const 0))))
    (call $mark [[= Distances]] (local.get $from) (i32.const 1))
    (loop $each
      (local.set $to (call $beside (local.get $from) (local.get $direction)))
      (if (i32.and (call $at [[= Open]] [[= $to]]) (i32.eqz (call $distance [[= $to]]))) (then
        (call $mark [[= Distances]] (local.get $to)
          (call $min (call $next (call $distance (local.get $from))) (i32.const 255)))
        (i32.store16 (local.tee $end (i32.add (local.get $end) (i32.const 2))) (local.get $to))))
      (br_if $each (local.tee $direction (i32.and (call $next [[= $direction]]) (i32.const 3))))
      (br_if $each (local.tee $from (call $nearest (local.tee $rank (call $next [[= $rank]])))))))

  ;; A neighbour that is nearer to the hero, and if asked has no monster; or else 0.
  (func $closer (param $from i32) (param $mustBeFree i32) (result i32)
    (local $to i32) (local $direction i32)
    (loop $each
      (local.set $to (call $beside (local.get $from) (local.get $direction)))
      (if (i32.eq (call $next (call $distance [[= $to]])) (call $distance [[= $from]])) (then
        (if (i32.eqz (i32.mul (local.get $mustBeFree) (call $monsterAt (local.get $to))))
          (then (return (local.get $to))))))
      (br_if $each (local.tee $direction (i32.and (call $next [[= $direction]]) (i32.const 3)))))
    (i32.const 0))

  (func $across (param $from i32) (param $to i32) (result i32)
    (i32.sub (i32.rem_u (local.get $to) [[= Columns]]) (i32.rem_u (local.get $from) [[= Columns]])))
  (func $down (param $from i32) (param $to i32) (result i32)
    (i32.sub (i32.div_u (local.get $to) [[= Columns]]) (i32.div_u (local.get $from) [[= Columns]])))
  (func $sixteenths (param $n i32) (param $count i32) (result i32)
    (i32.shr_s (i32.add (i32.mul (local.get $n) (local.get $count)) (i32.const 8)) (i32.const 4)))

  ;; The lantern's brightness at an open cell: 0 if it is too far, or rock is in the way.
  (func $brightness (param $cell i32) (result i32)
    (local $hero i32) (local $x i32) (local $y i32) (local $i i32) (local $fading i32)
    (local.set $x (call $across (local.tee $hero (call $cellOf (i32.const 0))) (local.get $cell)))
    (local.set $y (call $down (local.get $hero) (local.get $cell)))
    (local.set $fading (i32.add (i32.mul (i32.const 2) (i32.mul (local.get $x) (local.get $x)))
                                (i32.mul (i32.const 4) (i32.mul (local.get $y) (local.get $y)))))
    (if (i32.gt_u (local.get $fading) (i32.const 170)) (then (return (i32.const 0))))
    (loop $each
      (if (i32.eqz (call $at [[= Open]] (i32.add
            (i32.add (local.get $hero) (call $sixteenths (local.get $x) (local.get $i)))
            (i32.mul [[= Columns]] (call $sixteenths (local.get $y) (local.get $i))))))
        (then (return (i32.const 0))))
      (br_if $each (i32.lt_u (local.tee $i (call $next (local.get $i))) (i32.const 16))))
    (i32.sub (i32.const 255) (local.get $fading)))

  ;; Shows an open cell and the rock around it.
  (func $reveal (param $cell i32) (param $light i32)
    (local $i i32) (local $near i32)
    (loop $each
      (local.set $near (i32.add (i32.sub (local.get $cell) [[= Columns + 1]])
        (i32.add (i32.rem_u (local.get $i) (i32.const 3))
                 (i32.mul (i32.div_u (local.get $i) (i32.const 3)) [[= Columns]]))))
      (if (i32.or (i32.eq [[= $near]] [[= $cell]]) (i32.eqz (call $at [[= Open]] [[= $near]])))
        (then
          (call $mark [[= Seen]] (local.get $near)
            (i32.or (call $at [[= Seen]] [[= $near]]) (select [[= 3]] [[= 1]] (local.get $light))))
          (call $mark [[= Light]] (local.get $near)
            (call $max (local.get $light) (call $at [[= Light]] (local.get $near))))))
      (br_if $each (i32.lt_u (local.tee $i (call $next (local.get $i))) (i32.const 9)))))

  [[system Notice Position Monster]]
    (if (i32.eqz (call $at [[= Light]] [[load $Position Position.cell]])) (then (return)))
    (if (i32.eqz (call $isAwake (local.get $eid)))
      (then (call $report [[= Bad]] [[s "The % sees you."]] (call $nameOf [[= $eid]]) [[= 0]])))
    (call $setAwake (local.get $eid))
    (if (i32.or (i32.eqz (global.get $threat))
                (i32.lt_u (call $distance [[load $Position Position.cell]])
                          (call $distance (call $cellOf (global.get $threat)))))
      (then (global.set $threat (local.get $eid))))
  [[/system]]

  (func $lookAround (export "lookAround")
    (local $rank i32) (local $cell i32) (local $light i32)
    (memory.fill [[= Light]] (i32.const 0) [[= Cells]])
    (loop $each
      (if (local.tee $light (call $brightness (local.tee $cell (call $nearest (local.get $rank)))))
        (then (call $reveal (local.get $cell) (local.get $light))))
      (br_if $each (call $nearest (local.tee $rank (call $next (local.get $rank))))))
    (global.set $threat (i32.const 0))
    (call $sysNotice))

  ;; ---- Floors: four rooms by three, each joined to the one on its left, or above it, or both
  (func $room (param $index i32) (result i32)
    (i32.add [[= Rooms]] (i32.shl (local.get $index) (i32.const 1))))
  (func $centre (param $index i32) (result i32) (i32.load16_u (call $room (local.get $index))))

  (func $dig (param $corner i32) (param $width i32) (param $height i32)
    (loop $each
      (memory.fill (i32.add [[= Open]] (local.get $corner)) (i32.const 1) (local.get $width))
      (local.set $corner (i32.add (local.get $corner) [[= Columns]]))
      (br_if $each (local.tee $height (i32.sub (local.get $height) (i32.const 1))))))

  (func $digLine (param $a i32) (param $b i32)
    (local $first i32)
    (local.set $first (call $min (local.get $a) (local.get $b)))
    (local.set $b (call $max (local.get $a) (local.get $b)))
    (call $dig (local.get $first) (call $next (call $across (local.get $first) (local.get $b)))
                                  (call $next (call $down (local.get $first) (local.get $b)))))

  (func $join (param $index i32) (param $back i32)
    (local $from i32) (local $to i32) (local $bend i32)
    (local.set $from (call $centre (local.get $index)))
    (local.set $to (call $centre (i32.sub (local.get $index) (local.get $back))))
    (local.set $bend (i32.add (local.get $from) (call $across (local.get $from) (local.get $to))))
    (call $digLine (local.get $from) (local.get $bend))
    (call $digLine (local.get $bend) (local.get $to)))

  (func $digRoom (param $index i32)
    (local $column i32) (local $row i32) (local $w i32) (local $h i32) (local $corner i32)
    (local $ways i32) ;; 1 for left, 2 for up
    (local.set $column (i32.rem_u (local.get $index) (i32.const 4)))
    (local.set $row (i32.div_u (local.get $index) (i32.const 4)))
    (local.set $w (call $rng (i32.const 6) (i32.const 16)))
    (local.set $h (call $rng (i32.const 4) (i32.const 8)))
    (local.set $corner (i32.add
      (i32.add (i32.mul [[= $column]] [[= 20]]) (call $rng [[= 1]] (i32.sub [[= 19]] [[= $w]])))
      (i32.mul [[= Columns]]
        (i32.add (i32.mul [[= $row]] [[= 11]]) (call $rng [[= 1]] (i32.sub [[= 10]] [[= $h]]))))))
    (call $dig (local.get $corner) (local.get $w) (local.get $h))
    (i32.store16 (call $room (local.get $index))
      (i32.add (i32.add (local.get $corner) (i32.shr_u (local.get $w) (i32.const 1)))
               (i32.mul (i32.shr_u (local.get $h) (i32.const 1)) [[= Columns]])))
    (local.set $ways (select (call $rng (i32.const 1) (i32.const 3)) (i32.const 3)
                             (i32.mul (local.get $column) (local.get $row))))
    (if (i32.mul (local.get $column) (i32.and (local.get $ways) (i32.const 1)))
      (then (call $join (local.get $index) (i32.const 1))))
    (if (i32.mul (local.get $row) (i32.and (local.get $ways) (i32.const 2)))
      (then (call $join (local.get $index) (i32.const 4)))))

  ;; Puts things of kinds from $first to $last on empty cells that are well away from the hero.
  (func $scatter (param $count i32) (param $first i32) (param $last i32)
    (local $cell i32)
    (loop $each
      (local.set $cell (call $rng (i32.const 0) [[= Cells - 1]]))
      (br_if $each (i32.lt_u (call $distance (local.get $cell)) (i32.const 14)))
      (br_if $each (i32.eq (local.get $cell) [[load State Game.stairs]]))
      (br_if $each (call $find (local.get $cell) (i64.const 0)))
      (call $spawn (call $rng (local.get $first) (local.get $last)) (local.get $cell))
      (br_if $each (local.tee $count (i32.sub (local.get $count) (i32.const 1))))))

  [[system LeaveBehind Position]]
    (if (local.get $eid) (then (call $destroy (local.get $eid))))
  [[/system]]

  (func $enterNextFloor
    (local $floor i32) (local $i i32) (local $far i32) (local $gear i32)
    (local.set $gear (i32.add [[= kindGear]] [[load State Game.floor]]))
    [[store State Game.floor (local.tee $floor (call $next [[load State Game.floor]]))]]
    (call $sysLeaveBehind)
    (memory.fill [[= Open]] (i32.const 0) [[= sizeof_Open + sizeof_Seen]])
    (loop $each
      (call $digRoom (local.get $i))
      (br_if $each (i32.lt_u (local.tee $i (call $next (local.get $i))) (i32.const 12))))
    [[attach 0 Position cell=(call $centre (call $rng (i32.const 0) (i32.const 11)))]]
    (call $measureDistances)
    (loop $each
      (local.set $i (i32.sub (local.get $i) (i32.const 1)))
      (if (i32.gt_u (call $distance (call $centre (local.get $i))) (call $distance [[= $far]]))
        (then (local.set $far (call $centre (local.get $i)))))
      (br_if $each (local.get $i)))
    [[store State Game.stairs (select [[= $far]] [[= 0]] (i32.lt_u [[= $floor]] [[= LastFloor]]))]]
    (if (i32.eqz [[load State Game.stairs]]) (then
      (call $spawn [[= kindWyrm]] (local.get $far))
      (call $report [[= Grand]] [[s "The air is hot. The wyrm is near."]] [[= 0]] [[= 0]])))
    (call $scatter (i32.add (i32.const 7) (local.get $floor))
      (call $max [[= kindRat]] (i32.sub [[= $floor]] (i32.const 1))) (call $next [[= $floor]]))
    (call $scatter (i32.const 2) [[= kindPotion]] [[= kindPotion]])
    (call $scatter (i32.const 2) [[= kindMap]] [[= kindDaze]])
    (call $scatter (i32.const 1) (local.get $gear) (local.get $gear))
    (call $lookAround))

  (func $begin (export "begin")
    (memory.fill [[= State]] (i32.const 0) [[= SaveEnd - State]])
    [[store State Game.level 1]]
    (call $spawn [[= kindHero]] (i32.const 0))
    (call $report [[= Grand]] [[s "The Last Ember lies # floors down."]] [[= LastFloor]] [[= 0]])
    (call $enterNextFloor))

  ;; ---- Fighting
  (func $equipped (param $use i32) (result i32)
    (local $id i32)
    (loop $each
      (if (local.tee $id (call $after [[= $id]] [[=64 Mask_Equipped]] [[=64 Mask_Equipped]])) (then
        (br_if $each (i32.ne [[load (call $kindOf (local.get $id)) Kind.use]] (local.get $use))))))
    (local.get $id))

  ;; What the hero's weapon or armour adds.
  (func $bonus (export "bonus") (param $use i32) (result i32)
    (local $id i32)
    (local.set $id (call $equipped (local.get $use)))
    (select [[load (call $kindOf (local.get $id)) Kind.power]] (i32.const 0) (local.get $id)))

  (func $rollDamage (param $power i32) (param $defence i32) (result i32)
    (call $max (i32.const 0)
      (i32.sub (call $rng (i32.shr_u (local.get $power) (i32.const 1)) (local.get $power))
               (call $rng (i32.const 0) (local.get $defence)))))

  ;; Returns the health that is left.
  (func $changeHealth (param $id i32) (param $change i32) (result i32)
    (local $fighter i32) (local $hp i32)
    (local.set $fighter (call $getFighter (local.get $id)))
    (local.set $hp (call $max (i32.const 0) (i32.add [[load $fighter Fighter.hp]] [[= $change]])))
    [[store $fighter Fighter.hp (call $min (local.get $hp) [[load $fighter Fighter.maxHp]])]]
    [[load $fighter Fighter.hp]])

  (func $xpNeeded (export "xpNeeded") (result i32) (i32.mul [[load State Game.level]] [[= 25]]))

  (func $gainExperience (param $xp i32)
    [[store State Game.xp (i32.add [[load State Game.xp]] (local.get $xp))]]
    (if (i32.lt_u [[load State Game.xp]] (call $xpNeeded)) (then (return)))
    [[store State Game.xp (i32.sub [[load State Game.xp]] (call $xpNeeded))]]
    [[store State Game.level (call $next [[load State Game.level]])]]
    [[store Fighters Fighter.maxHp (i32.add [[load Fighters Fighter.maxHp]] (i32.const 6))]]
    [[store Fighters Fighter.power (call $next [[load Fighters Fighter.power]])]]
    (drop (call $changeHealth (i32.const 0) (i32.const 12)))
    (call $report [[= Grand]] [[s "You reach level #!"]] [[load State Game.level]] [[= 0]]))

  (func $wound (param $id i32) (param $damage i32) (param $text i32)
    (call $report [[= Plain]] (local.get $text) (call $nameOf (local.get $id)) (local.get $damage))
    (if (call $changeHealth (local.get $id) (i32.sub (i32.const 0) [[= $damage]])) (then (return)))
    (call $report [[= Good]] [[s "The % dies."]] (call $nameOf (local.get $id)) [[= 0]])
    [[store State Game.kills (call $next [[load State Game.kills]])]]
    (call $gainExperience [[load (call $kindOf (local.get $id)) Kind.xp]])
    (if (i32.eq [[load (call $getLook (local.get $id)) Look.kind]] [[= kindWyrm]]) (then
      (if (call $itemAt (call $cellOf (local.get $id)))
        (then (call $destroy (call $itemAt (call $cellOf (local.get $id))))))
      (call $spawn [[= kindEmber]] (call $cellOf (local.get $id)))
      (call $report [[= Grand]] [[s "Something glows among its ashes."]] [[= 0]] [[= 0]])))
    (call $destroy (local.get $id)))

  (func $attack (param $id i32)
    (local $damage i32)
    (local.set $damage (call $rollDamage
      (i32.add [[load Fighters Fighter.power]] (call $bonus [[= useWeapon]]))
      [[load (call $getFighter (local.get $id)) Fighter.defence]]))
    (call $wound (local.get $id) (local.get $damage)
      (select [[s "You hit the % for #."]] [[s "You miss the %."]] (local.get $damage))))

  (func $attackHero (param $id i32) (param $power i32)
    (local $damage i32)
    (local.set $damage (call $rollDamage (local.get $power) (call $bonus [[= useArmour]])))
    (call $report (select [[= Bad]] [[= Plain]] (local.get $damage))
      (select [[s "The % hits you for #."]] [[s "The % misses you."]] (local.get $damage))
      (call $nameOf (local.get $id)) (local.get $damage))
    (if (call $changeHealth (i32.const 0) (i32.sub (i32.const 0) [[= $damage]])) (then (return)))
    (call $report [[= Bad]] [[s "You are slain by the %."]] (call $nameOf (local.get $id)) [[= 0]])
    [[store State Game.fate fateDied]])

  [[system Hunt Position Fighter Awake]]
    (local $moves i32) (local $to i32)
    (local.set $moves [[load (call $kindOf (local.get $eid)) Kind.moves]])
    (loop $each
      (if (i32.or (call $hasDaze (local.get $eid)) [[load State Game.fate]]) (then (return)))
      (local.set $to (call $closer [[load $Position Position.cell]] (i32.const 1)))
      (if (i32.eq (local.get $to) (call $cellOf (i32.const 0)))
        (then (call $attackHero (local.get $eid) [[load $Fighter Fighter.power]]))
        (else (if (local.get $to) (then [[store $Position Position.cell $to]]))))
      (br_if $each (local.tee $moves (i32.sub (local.get $moves) (i32.const 1)))))
  [[/system]]

  [[system Recover Daze]]
    [[store $Daze Daze.turns (i32.sub [[load $Daze Daze.turns]] (i32.const 1))]]
    (if (i32.eqz [[load $Daze Daze.turns]]) (then (call $detachDaze (local.get $eid))))
  [[/system]]

  (func $endTurn (export "wait")
    [[store State Game.turns (call $next [[load State Game.turns]])]]
    (if (i32.eqz (i32.rem_u [[load State Game.turns]] (i32.const 6)))
      (then (drop (call $changeHealth (i32.const 0) (i32.const 1)))))
    (call $measureDistances)
    (call $sysHunt)
    (call $sysRecover)
    (call $lookAround))

  ;; ---- Items
  (func $packIsFull (result i32) (i32.ne (call $carried [[= PackSize - 1]]) (i32.const 0)))

  (func $pickUp (param $id i32)
    (if (i32.eq [[load (call $kindOf (local.get $id)) Kind.use]] [[= useWin]])
      (then [[store State Game.fate fateWon]])
      (else (if (call $packIsFull) (then (return (call $say [[s "Your pack is full."]]))))))
    (call $detachPosition (local.get $id))
    (call $setCarried (local.get $id))
    (call $report [[= Good]] [[s "You pick up the %."]] (call $nameOf (local.get $id)) [[= 0]]))

  (func (export "drop") (param $id i32)
    (if (call $itemAt (call $cellOf [[= 0]])) (then (return (call $say [[s "No room here."]]))))
    (call $unsetCarried (local.get $id))
    (call $unsetEquipped (local.get $id))
    (call $setDropped (local.get $id))
    [[attach $id Position cell=(call $cellOf (i32.const 0))]]
    (call $report [[= Plain]] [[s "You drop the %."]] (call $nameOf (local.get $id)) [[= 0]])
    (call $endTurn))

  [[system Dazzle Position Monster]]
    (if (i32.eqz (call $at [[= Light]] [[load $Position Position.cell]])) (then (return)))
    [[attach $eid Daze turns=$strength]]
    (call $report [[= Good]] [[s "The % reels."]] (call $nameOf (local.get $eid)) [[= 0]])
  [[/system]]

  (func $revealFloor
    (local $rank i32)
    (loop $each
      (call $reveal (call $nearest (local.get $rank)) (i32.const 0))
      (br_if $each (call $nearest (local.tee $rank (call $next (local.get $rank))))))
    (call $say [[s "You know every passage of this floor."]]))

  (func $equip (param $id i32) (param $use i32)
    (call $unsetEquipped (call $equipped (local.get $use)))
    (call $setEquipped (local.get $id))
    (call $report [[= Plain]] [[s "You equip the %."]] (call $nameOf (local.get $id)) [[= 0]])
    (call $endTurn))

  (func (export "use") (param $id i32)
    (local $use i32)
    (local.set $use [[load (call $kindOf (local.get $id)) Kind.use]])
    (global.set $strength [[load (call $kindOf (local.get $id)) Kind.power]])
    (if (i32.ge_u [[= $use]] [[= useWeapon]]) (then (return (call $equip [[= $id]] [[= $use]]))))
    (block $used
      (if (i32.eq (local.get $use) [[= useMap]]) (then (br $used (call $revealFloor))))
      (if (i32.eq (local.get $use) [[= useHeal]]) (then
        (drop (call $changeHealth (i32.const 0) (global.get $strength)))
        (br $used (call $report [[= Good]] [[s "Your wounds close."]] [[= 0]] [[= 0]]))))
      (if (i32.eqz (global.get $threat)) (then (return (call $say [[s "No foe is in sight."]]))))
      (if (i32.eq (local.get $use) [[= useDaze]]) (then (br $used (call $sysDazzle))))
      (call $wound (global.get $threat) (global.get $strength) [[s "Lightning hits the % for #."]]))
    (call $destroy (local.get $id))
    (call $endTurn))

  ;; ---- Getting about
  (func $stepTo (param $cell i32)
    (local $id i32)
    (if (i32.eqz (call $at [[= Open]] (local.get $cell))) (then (return)))
    (if (local.tee $id (call $monsterAt (local.get $cell)))
      (then (call $attack (local.get $id)))
      (else
        [[attach 0 Position cell=$cell]]
        (if (local.tee $id (call $itemAt (local.get $cell))) (then (call $pickUp [[= $id]])))))
    (call $endTurn))

  (func (export "move") (param $direction i32)
    (call $stepTo (call $beside (call $cellOf (i32.const 0)) (local.get $direction))))

  ;; One step of the way. Returns whether all is quiet enough for another.
  (func $approach (param $goal i32) (result i32)
    (local $messages i32)
    (local.set $messages [[load State Game.messages]])
    (loop $each
      (if (i32.gt_u (call $distance (local.get $goal)) (i32.const 2)) (then
        (local.set $goal (call $closer (local.get $goal) (i32.const 0)))
        (br $each))))
    (if (i32.ne (call $distance (local.get $goal)) (i32.const 2)) (then (return (i32.const 0))))
    (call $stepTo (local.get $goal))
    (i32.and (i32.eqz (global.get $threat)) (i32.eq [[= $messages]] [[load State Game.messages]])))

  (func $travel (export "travel") (param $goal i32)
    (if (i32.and (i32.eqz (global.get $threat)) (call $at [[= Seen]] (local.get $goal)))
      (then (loop $each (br_if $each (call $approach (local.get $goal)))))))

  (func (export "fight")
    (if (global.get $threat)
      (then (drop (call $approach (call $cellOf (global.get $threat)))))
      (else (call $say [[s "No foe is in sight."]]))))

  [[system Covet Position Item]]
    (local $cell i32)
    (local.set $cell [[load $Position Position.cell]])
    (if (i32.and (i32.eqz (call $isDropped (local.get $eid))) (call $at [[= Seen]] [[= $cell]]))
      (then (global.set $goal (local.get $cell))))
  [[/system]]

  ;; Heads for any item worth taking, or else for the nearest cell that has never been lit.
  (func (export "explore")
    (local $rank i32)
    (if (global.get $threat) (then (return (call $say [[s "Not with a foe in sight."]]))))
    (loop $step
      (local.set $rank (i32.const 0))
      (loop $each
        (global.set $goal (call $nearest (local.tee $rank (call $next (local.get $rank)))))
        (br_if $each (i32.mul [[= $goal]] (i32.eq (call $at [[= Seen]] [[= $goal]]) [[= 3]]))))
      (if (i32.eqz (call $packIsFull)) (then (call $sysCovet)))
      (if (global.get $goal)
        (then (br_if $step (call $approach (global.get $goal))))
        (else (call $say [[s "There is nothing more to explore."]])))))

  (func (export "descend")
    (local $stairs i32)
    (local.set $stairs [[load State Game.stairs]])
    (if (i32.eq (call $cellOf (i32.const 0)) (local.get $stairs)) (then
      (call $say [[s "You go down the stairs."]])
      (return (call $enterNextFloor))))
    (if (i32.eqz (i32.mul (local.get $stairs) (call $at [[= Seen]] (local.get $stairs))))
      (then (return (call $say [[s "You know of no stairs."]]))))
    (if (global.get $threat) (then (return (call $say [[s "Not with a foe in sight."]]))))
    (call $travel (local.get $stairs)))

  (data (offset [[= Strings]]) [[strings]])
)
