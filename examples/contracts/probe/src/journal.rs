//! The probe's own records. Their keys begin with a zero byte, apart from those that tests write.

use cosmwasm_std::{from_json, to_json_vec, Order, StdResult, Storage};
use serde_json::Value;

use crate::msg::Step;

pub const FIRST_TEST_KEY: &[u8] = b"\x01";
const LENGTH: &[u8] = b"\0length";

fn entry_key(index: u64) -> Vec<u8> {
    format!("\0log/{index:020}").into_bytes()
}

fn reply_key(id: u64) -> Vec<u8> {
    format!("\0reply/{id}").into_bytes()
}

pub fn append(storage: &mut dyn Storage, entry: &Value) -> StdResult<()> {
    let length: u64 = storage.get(LENGTH).map_or(Ok(0), from_json)?;
    storage.set(&entry_key(length), &to_json_vec(entry)?);
    storage.set(LENGTH, &to_json_vec(&(length + 1))?);
    Ok(())
}

pub fn entries(storage: &dyn Storage) -> StdResult<Vec<Value>> {
    let (start, end) = (entry_key(0), entry_key(u64::MAX));
    let records = storage.range(Some(&start), Some(&end), Order::Ascending);
    records.map(|(_, entry)| from_json(entry)).collect()
}

pub fn set_reply_steps(storage: &mut dyn Storage, id: u64, steps: &[Step]) -> StdResult<()> {
    storage.set(&reply_key(id), &to_json_vec(steps)?);
    Ok(())
}

pub fn reply_steps(storage: &dyn Storage, id: u64) -> StdResult<Vec<Step>> {
    let steps = storage.get(&reply_key(id));
    steps.map_or(Ok(Vec::new()), from_json)
}
