;; A contract that does as it is told, and stores all that the chain tells it, so that the app hash
;; covers every byte that a contract can see.
;;
;; A message that starts with {"ok" or {"error" is returned as the contract's own result.
;; Any other is sent to the chain as a query.
(module
  (import "env" "db_write" (func $write (param i32 i32)))
  (import "env" "db_remove" (func $remove (param i32)))
  (import "env" "db_scan" (func $scan (param i32 i32 i32) (result i32)))
  (import "env" "db_next_key" (func $next_key (param i32) (result i32)))
  (import "env" "query_chain" (func $query_chain (param i32) (result i32)))
  (memory (export "memory") 4)
  (data (i32.const 16) "abcdef")
  (data (i32.const 32) "{\"ok\":{\"messages\":[],\"attributes\":[],\"events\":[]}}")
  (global $free (mut i32) (i32.const 1024))

  (func $reserve (param $size i32) (result i32)
    (global.get $free)
    (global.set $free (i32.add (global.get $free) (local.get $size))))

  (func $region (param $start i32) (param $size i32) (result i32) (local $at i32)
    (local.set $at (call $reserve (i32.const 12)))
    (i32.store (local.get $at) (local.get $start))
    (i32.store offset=4 (local.get $at) (local.get $size))
    (i32.store offset=8 (local.get $at) (local.get $size))
    (local.get $at))

  (func $store (param $slot i32) (param $value i32)
    (call $write
      (call $region (i32.add (i32.const 16) (local.get $slot)) (i32.const 1))
      (local.get $value)))

  (func $done (result i32) (call $region (i32.const 32) (i32.const 50)))

  (func (export "interface_version_8"))
  (func (export "allocate") (param $size i32) (result i32)
    (call $region (call $reserve (local.get $size)) (local.get $size)))
  (func (export "deallocate") (param i32))

  (func (export "instantiate") (param $env i32) (param $info i32) (param i32) (result i32)
    (call $store (i32.const 0) (local.get $env))
    (call $store (i32.const 1) (local.get $info))
    (call $done))

  (func (export "execute") (param $env i32) (param $info i32) (param $message i32) (result i32)
    (local $letter i32)
    (call $store (i32.const 0) (local.get $env))
    (call $store (i32.const 1) (local.get $info))
    (call $store (i32.const 2) (local.get $message))
    (local.set $letter (i32.load8_u offset=2 (i32.load (local.get $message))))
    (if (i32.or
          (i32.eq (local.get $letter) (i32.const 0x6f))
          (i32.eq (local.get $letter) (i32.const 0x65)))
      (then (return (local.get $message))))
    ;; Removes the last key, found by a descending scan.
    (call $remove (call $next_key (call $scan (i32.const 0) (i32.const 0) (i32.const 2))))
    (call $store (i32.const 3) (call $query_chain (local.get $message)))
    (call $done))

  (func (export "reply") (param i32) (param $reply i32) (result i32)
    (call $store (i32.const 4) (local.get $reply))
    (call $done))

  (func (export "migrate") (param $env i32) (param i32) (result i32)
    (call $store (i32.const 5) (local.get $env))
    (call $done)))
