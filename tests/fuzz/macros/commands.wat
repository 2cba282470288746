(module (; [[ ;) ;; [[
  (global $maxEntities (export "n") i32 (i32.const 0x1_0))
  [[struct Entity mask:i64]]
  [[component Pet age:u8 mood:s16 size:f32 id:i64]]
  [[component Tame]]
  [[consts dir -1 Up Down]]
  [[reserve Pets maxEntities*sizeof_Pet pets]]
  [[align 1 << 4]]
  [[reserve Strings 64]]
  (table 1 anyfunc)
  [[system Grow Pet Tame]]
    (if [[load $Pet Pet.age]] [[store $Pet Pet.size -1.5e2]] (nop))
    [[attach $eid Pet age='\x41' mood=[[s "a\n\u{e9}"]] id=(~_Next % 3 | 2 ^ 7 / 2 & 9 >> 1)]]
  [[/system]]
  (data (offset [[= Strings]]) [[strings]] [[data Pet size=.5 id="text"]])
  (global i64 [[=64 Mask_Tame]])
  [[memory memory]])
