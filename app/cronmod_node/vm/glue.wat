;; Stands between a contract and Python, so that a call crosses into Python as seldom as possible.
;; It checks regions, calls the allocator, charges CosmWasm's gas and resets the instance.
;; glue.py fills in the braces. A name from mailbox.py stands for that word's byte offset.
(module
  (import "" "serve" (func $serve))
  (import "" "mailbox" (memory $mailbox 0))
  (import "" "imports" (table $imports 0 funcref))
  (import "" "memory" (memory $contract 0))
  (import "" "allocate" (func $allocate (param i32) (result i32)))
  (import "" "deallocate" (func $deallocate (param i32)))
  (import "" "enter" (func $enter (param i32 i32 i32 i32) (result i32)))
  (import "" "reset" (func $reset_globals))
  (import "" "gas" (global $gas (mut i64)))
  (import "" "stack" (global $stack (mut i64)))
  (import "" "surcharge" (global $surcharge (mut i64)))
  (import "" "pages" (global $pages (mut i32)))
  (import "" "growth_failed" (global $growth_failed (mut i32)))

  ;; What $gas would be had the VM spent nothing. It falls as the host spends from the same meter.
  (global $allowance (mut i64) (i64.const 0))
  (global $allocating (mut i32) (i32.const 0))
  (global $real_pages (mut i32) (i32.const 0))
  (global $bloated (mut i32) (i32.const 0))

  (func $fail (param $status i32)
    (i32.store $mailbox (i32.const {STATUS}) (local.get $status))
    (unreachable))

  (func $charge (param $amount i64)
    (global.set $gas (i64.sub (global.get $gas) (local.get $amount)))
    (if (i64.lt_s (global.get $gas) (i64.const 0)) (then (unreachable))))

  (func $charge_bytes (param $base i64) (param $each i64) (param $length i32)
    (call $charge (i64.add (local.get $base)
      (i64.mul (local.get $each) (i64.extend_i32_u (local.get $length))))))

  (func $report_spent
    (i64.store $mailbox (i32.const {SPENT}) (i64.sub (global.get $allowance) (global.get $gas))))

  ;; The cap, weeks of work, keeps the product within 63 bits.
  (func $follow_meter (local $left i64)
    (local.set $left (i64.sub
      (i64.load $mailbox (i32.const {GAS_LIMIT})) (i64.load $mailbox (i32.const {GAS_USED}))))
    (global.set $allowance (i64.mul (i64.const {prices.VM_GAS_PER_SDK_GAS})
      (select (local.get $left) (i64.const 0x1000_0000_0000)
        (i64.lt_u (local.get $left) (i64.const 0x1000_0000_0000)))))
    (global.set $gas (i64.sub (global.get $allowance) (i64.load $mailbox (i32.const {SPENT})))))

  (func $check_span (param $start i32) (param $length i32)
    (if (i64.gt_u
          (i64.add (i64.extend_i32_u (local.get $start)) (i64.extend_i32_u (local.get $length)))
          (i64.shl (i64.extend_i32_u (global.get $pages)) (i64.const 16)))
      (then (call $fail (i32.const {Status.BAD_REGION})))))

  ;; A region is three numbers: offset, capacity and length. Returns the offset.
  (func $check_region (param $region i32) (result i32) (local $offset i32) (local $capacity i32)
    (call $check_span (local.get $region) (i32.const 12))
    (local.set $offset (i32.load $contract (local.get $region)))
    (local.set $capacity (i32.load $contract offset=4 (local.get $region)))
    (if (i32.or (i32.eqz (local.get $offset)) (i32.or
          (i32.gt_u (i32.load $contract offset=8 (local.get $region)) (local.get $capacity))
          (i32.gt_u (local.get $capacity) (i32.sub (i32.const -1) (local.get $offset)))))
      (then (call $fail (i32.const {Status.BAD_REGION}))))
    (local.get $offset))

  ;; Puts the region's start and end in the two words at $slot, and returns its length.
  (func $read (param $region i32) (param $limit i32) (param $slot i32) (param $too_long i32)
      (result i32) (local $offset i32) (local $length i32)
    (local.set $offset (call $check_region (local.get $region)))
    (local.set $length (i32.load $contract offset=8 (local.get $region)))
    (if (i32.le_u (local.get $length) (i32.const {prices.LARGE_REGION_BYTES}))
      (then (call $charge_bytes (i64.const {prices.REGION_READ_GAS})
        (i64.const {prices.REGION_READ_GAS_PER_BYTE}) (local.get $length)))
      (else (call $charge_bytes (i64.const 0)
        (i64.const {prices.LARGE_REGION_READ_GAS_PER_BYTE}) (local.get $length))))
    (if (i32.gt_u (local.get $length) (local.get $limit)) (then
      (i32.store $mailbox (i32.const {OPERANDS}) (local.get $length))
      (i32.store $mailbox offset=8 (i32.const {OPERANDS}) (local.get $limit))
      (call $fail (local.get $too_long))))
    (call $check_span (local.get $offset) (local.get $length))
    (i32.store $mailbox (local.get $slot) (local.get $offset))
    (i32.store $mailbox offset=8 (local.get $slot)
      (i32.add (local.get $offset) (local.get $length)))
    (local.get $length))

  (func $write (param $region i32) (param $from i32) (param $length i32) (local $offset i32)
    (local.set $offset (call $check_region (local.get $region)))
    (call $charge_bytes (i64.const {prices.REGION_WRITE_GAS})
      (i64.const {prices.REGION_WRITE_GAS_PER_BYTE}) (local.get $length))
    (if (i32.gt_u (local.get $length) (i32.load $contract offset=4 (local.get $region)))
      (then (call $fail (i32.const {Status.REGION_TOO_SMALL}))))
    (call $check_span (local.get $offset) (local.get $length))
    (memory.copy $contract $mailbox (local.get $offset) (local.get $from) (local.get $length))
    (i32.store $contract offset=8 (local.get $region) (local.get $length)))

  (func $give (param $from i32) (param $length i32) (result i32) (local $region i32)
    ;; An idle instance should not hold on to a large mailbox.
    (if (i32.gt_u (local.get $length) (i32.const {limits.MAX_RESULT_BYTES}))
      (then (global.set $bloated (i32.const 1))))
    (global.set $allocating (i32.const 1))
    (local.set $region (call $allocate (local.get $length)))
    (global.set $allocating (i32.const 0))
    (if (i32.eqz (local.get $region)) (then (call $fail (i32.const {Status.NULL_ALLOCATION}))))
    (call $write (local.get $region) (local.get $from) (local.get $length))
    (local.get $region))

  ;; Has Python serve an import. Returns a region in the low half, or a number in the high half.
  (func $ask (param $import i32) (param $output i32) (result i64) (local $reply i32)
    ;; The payload that is being allocated for is still in the mailbox.
    (if (global.get $allocating) (then (call $fail (i32.const {Status.IMPORT_IN_ALLOCATE}))))
    (i32.store $mailbox (i32.const {IMPORT}) (local.get $import))
    (i64.store $mailbox (i32.const {REPLY}) (i64.const {mailbox.NO_REPLY}))
    (i64.store $mailbox (i32.const {STACK_LEFT}) (global.get $stack))
    (call $report_spent)
    (call $serve)
    (call $follow_meter)
    (local.set $reply (i32.load $mailbox (i32.const {REPLY})))
    (if (i32.eq (local.get $reply) (i32.const {mailbox.NO_REPLY}))
      (then (call $fail (i32.const {Status.HOST_FAILED}))))
    (call $charge (i64.const 0))
    (if (i32.and (local.get $reply) (i32.const {mailbox.RETURN_REGION})) (then
      (return (i64.extend_i32_u (call $give (i32.const {mailbox.PAYLOAD})
        (i32.shr_u (local.get $reply) (i32.const {mailbox.REPLY_SHIFT})))))))
    (if (i32.and (local.get $reply) (i32.const {mailbox.FILL_REGION})) (then
      (call $write (local.get $output) (i32.const {mailbox.PAYLOAD})
        (i32.shr_u (local.get $reply) (i32.const {mailbox.REPLY_SHIFT})))
      (return (i64.const 0))))
    (i64.shl (i64.extend_i32_u (i32.shr_u (local.get $reply) (i32.const {mailbox.REPLY_SHIFT})))
      (i64.const 32)))

  (func $either_half (param $halves i64) (result i32)
    (i32.wrap_i64 (i64.or (local.get $halves) (i64.shr_u (local.get $halves) (i64.const 32)))))

  ;; Copies the start of the region last read into the payload.
  (func $keep (param $most i32) (local $length i32)
    (local.set $length (i32.sub (i32.load $mailbox offset=8 (i32.const {OPERANDS}))
      (i32.load $mailbox (i32.const {OPERANDS}))))
    (if (i32.gt_u (local.get $length) (local.get $most))
      (then (local.set $length (local.get $most))))
    (memory.copy $mailbox $contract (i32.const {mailbox.PAYLOAD})
      (i32.load $mailbox (i32.const {OPERANDS})) (local.get $length))
    (i32.store $mailbox (i32.const {RESULT_END})
      (i32.add (i32.const {mailbox.PAYLOAD}) (local.get $length))))

  {imports}

  (func (export "run") (local $from i32) (local $a i32) (local $b i32) (local $c i32)
    (i64.store $mailbox (i32.const {SPENT}) (i64.const 0))
    (i64.store $mailbox (i32.const {SURCHARGE}) (i64.const 0))
    (call $follow_meter)
    (global.set $stack (i64.load $mailbox (i32.const {STACK_LEFT})))
    (global.set $surcharge (i64.const 0))
    (global.set $pages (i32.load $mailbox (i32.const {INITIAL_PAGES})))
    (global.set $real_pages (memory.size $contract))
    (local.set $a (i32.load $mailbox (i32.const {INPUT_LENGTHS})))
    (local.set $b (i32.load $mailbox offset=8 (i32.const {INPUT_LENGTHS})))
    (local.set $c (i32.load $mailbox offset=16 (i32.const {INPUT_LENGTHS})))
    (local.set $from (i32.add (i32.const {mailbox.PAYLOAD}) (local.get $a)))
    (local.set $a (call $enter
      (i32.load $mailbox (i32.const {ENTRY}))
      (call $give (i32.const {mailbox.PAYLOAD}) (local.get $a))
      (call $give (local.get $from) (local.get $b))
      (if (result i32) (i32.eq (i32.load $mailbox (i32.const {ARITY})) (i32.const 3))
        (then (call $give (i32.add (local.get $from) (local.get $b)) (local.get $c)))
        (else (i32.const 0)))))
    (call $keep (call $read (local.get $a) (i32.const {limits.MAX_RESULT_BYTES})
      (i32.const {OPERANDS}) (i32.const {Status.RESULT_TOO_LONG})))
    (global.set $allocating (i32.const 1))
    (call $deallocate (local.get $a))
    (i32.store $mailbox (i32.const {STATUS}) (i32.const {Status.DONE}))
    (call $finish))

  ;; Reports, then restores the globals and the warm part of memory. Python calls it after a trap.
  (func $finish (export "finish") (local $start i32) (local $end i32)
    (call $report_spent)
    (i64.store $mailbox (i32.const {SURCHARGE})
      (i64.add (global.get $surcharge) (i64.load $mailbox (i32.const {SURCHARGE}))))
    (if (i64.lt_s (global.get $stack) (i64.const 0))
      (then (i32.store $mailbox (i32.const {STATUS}) (i32.const {Status.STACK_EXHAUSTED}))))
    (if (global.get $growth_failed)
      (then (i32.store $mailbox (i32.const {STATUS}) (i32.const {Status.GROWTH_FAILED}))))
    (i32.store $mailbox (i32.const {REUSABLE}) (i32.and (i32.eqz (global.get $bloated))
      (i32.eq (memory.size $contract) (global.get $real_pages))))
    (global.set $allocating (i32.const 0))
    (call $reset_globals)
    (local.set $start (i32.load $mailbox (i32.const {DATA_START})))
    (local.set $end (i32.load $mailbox (i32.const {DATA_END})))
    (memory.fill $contract (local.get $end) (i32.const 0)
      (i32.sub (i32.load $mailbox (i32.const {WARM_END})) (local.get $end)))
    (memory.copy $contract $mailbox (local.get $start) (i32.const {mailbox.SNAPSHOT})
      (i32.sub (local.get $end) (local.get $start)))
    (local.set $end (i32.load $mailbox (i32.const {WARM_START})))
    (memory.fill $contract (local.get $end) (i32.const 0)
      (i32.sub (local.get $start) (local.get $end)))))
