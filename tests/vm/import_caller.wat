;; A contract whose message is a list of import calls. import_caller.py fills in the braces.
;;
;; The message starts with its number of calls. Each call is an import's number and four 12-byte
;; arguments. An argument is a region whose offset counts from the message's start or, if its
;; capacity is -1, the number in its first word. After each call the contract writes to storage:
;; the key is what the import returned, and the value is the region that it filled or allocated.
(module
  {imports}
  (memory (export "memory") 16)
  (global $free (mut i32) (i32.const 1024))
  (global $latest (mut i32) (i32.const 0))

  ;; Regions: at 16 an output of 128 bytes, at 32 one of 8, at 48 the key, and at 64 the response.
  (data (i32.const 16) "\00\01\00\00\80\00\00\00\00\00\00\00")
  (data (i32.const 32) "\00\01\00\00\08\00\00\00\00\00\00\00")
  (data (i32.const 48) "\80\00\00\00\08\00\00\00\08\00\00\00")
  (data (i32.const 64) "\00\02\00\00\09\00\00\00\09\00\00\00")
  (data (i32.const 512) "{{\"ok\":{{}}}}")

  (func (export "interface_version_8"))
  (func (export "deallocate") (param i32))
  (func (export "allocate") (param $size i32) (result i32)
    (global.set $latest (global.get $free))
    (global.set $free (i32.and (i32.const -4)
      (i32.add (i32.add (global.get $free) (local.get $size)) (i32.const 15))))
    (i32.store (global.get $latest) (i32.add (global.get $latest) (i32.const 12)))
    (i32.store offset=4 (global.get $latest) (local.get $size))
    (global.get $latest))

  (func $argument (param $message i32) (param $at i32) (result i32)
    (if (i32.eq (i32.load offset=4 (local.get $at)) (i32.const -1))
      (then (return (i32.load (local.get $at)))))
    (i32.store (local.get $at) (i32.add (i32.load (local.get $at)) (local.get $message)))
    (local.get $at))

  (func $dispatch (param $import i32) (param i32 i32 i32 i32) (result i64)
    {dispatch}
    (unreachable))

  (func $run (export "query") (param $env i32) (param $region i32) (result i32)
    (local $message i32) (local $call i32) (local $left i32)
    (local.set $message (i32.load (local.get $region)))
    (local.set $left (i32.load (local.get $message)))
    (local.set $call (i32.add (local.get $message) (i32.const 4)))
    (loop $each
      (global.set $latest (i32.const 16))
      (i64.store (i32.const 128) (call $dispatch (i32.load (local.get $call))
        (call $argument (local.get $message) (i32.add (local.get $call) (i32.const 4)))
        (call $argument (local.get $message) (i32.add (local.get $call) (i32.const 16)))
        (call $argument (local.get $message) (i32.add (local.get $call) (i32.const 28)))
        (call $argument (local.get $message) (i32.add (local.get $call) (i32.const 40)))))
      (call $db_write (i32.const 48) (global.get $latest))
      (local.set $call (i32.add (local.get $call) (i32.const 52)))
      (br_if $each (local.tee $left (i32.sub (local.get $left) (i32.const 1)))))
    (i32.const 64))

  (func (export "instantiate") (export "execute") (param i32 i32 i32) (result i32)
    (call $run (local.get 0) (local.get 2))))
