//! What each step does.

use std::hint::black_box;

use cosmwasm_std::{
    to_json_vec, wasm_execute, Deps, DepsMut, Env, Event, MessageInfo, Order, ReplyOn, Response,
    StdError, StdResult, Storage, SubMsg, WasmMsg,
};
use serde_json::{json, Value};

use crate::journal;
use crate::msg::{QueryMsg, Script, Step, Submessage};

pub const ENDLESS_REPLY: u64 = u64::MAX;

pub struct Call {
    env: Env,
    info: Option<MessageInfo>,
}

impl Call {
    pub fn new(env: Env, info: Option<MessageInfo>) -> Self {
        Self { env, info }
    }

    pub fn run(&self, mut deps: DepsMut, steps: Vec<Step>) -> StdResult<Response> {
        let mut response = Response::new();
        for step in steps {
            response = self.apply(deps.branch(), response, step)?;
        }
        Ok(response)
    }

    /// A log entry: one finding, beside the circumstances of the call.
    pub fn entry(&self, name: &str, finding: Value) -> Value {
        json!({
            name: finding,
            "env": self.env,
            "sender": self.info.as_ref().map(|info| &info.sender),
            "funds": self.info.as_ref().map(|info| &info.funds),
        })
    }

    fn apply(&self, deps: DepsMut, response: Response, step: Step) -> StdResult<Response> {
        match step {
            Step::Write { key, value } => {
                deps.storage.set(key.as_bytes(), value.expand().as_bytes())
            }
            Step::Remove { key } => deps.storage.remove(key.as_bytes()),
            Step::Copy { from, to } => match deps.storage.get(from.as_bytes()) {
                Some(value) => deps.storage.set(to.as_bytes(), &value),
                None => deps.storage.remove(to.as_bytes()),
            },
            Step::Fill {
                prefix,
                count,
                value,
            } => fill(deps.storage, &prefix, count, &value.expand()),
            Step::Attribute { key, value } => {
                return Ok(response.add_attribute(key, value.expand()))
            }
            Step::Event { r#type, key, value } => {
                let event = Event::new(r#type).add_attribute(key, value.expand());
                return Ok(response.add_event(event));
            }
            Step::Data(data) => return Ok(response.set_data(data.expand().into_bytes())),
            Step::Send(send) => return Ok(response.add_submessage(submessage(deps.storage, send)?)),
            Step::ReplyForever {} => {
                let again = SubMsg::reply_always(self.to_self(vec![])?, ENDLESS_REPLY);
                return Ok(response.add_submessage(again));
            }
            Step::ExecuteForever {} => return Ok(response.add_message(self.to_self(vec![step])?)),
            _ => {
                if let Some(entry) = self.observe(deps.as_ref(), step)? {
                    journal::append(deps.storage, &entry)?;
                }
            }
        }
        Ok(response)
    }

    /// Takes a step that changes nothing, and returns its log entry if it has one.
    pub fn observe(&self, deps: Deps, step: Step) -> StdResult<Option<Value>> {
        match step {
            Step::Log(value) => return Ok(Some(self.entry("value", value))),
            Step::Scan {
                start,
                end,
                descending,
                limit,
            } => {
                let start = start.as_deref().map(str::as_bytes);
                let records = deps.storage.range(
                    start.or(Some(journal::FIRST_TEST_KEY)),
                    end.as_deref().map(str::as_bytes),
                    if descending {
                        Order::Descending
                    } else {
                        Order::Ascending
                    },
                );
                let pairs = records.take(limit.unwrap_or(u32::MAX) as usize);
                return Ok(Some(self.entry("pairs", pairs.map(as_text).collect())));
            }
            Step::Query(request) => {
                let answer = deps.querier.raw_query(&to_json_vec(&request)?);
                return Ok(Some(self.entry("answer", json!(answer))));
            }
            Step::QueryForever {} => {
                let (own, again) = (&self.env.contract.address, QueryMsg::Run(vec![step]));
                deps.querier.query_wasm_smart::<Value>(own, &again)?;
            }
            Step::Recurse(depth) => recurse(depth),
            Step::Hog(bytes) => std::mem::forget(black_box(vec![1u8; bytes as usize])),
            Step::Burn(loops) => (0..loops).for_each(|round| _ = black_box(round)),
            Step::Fail(text) => return Err(StdError::generic_err(text.expand())),
            Step::Panic(text) => panic!("{}", text.expand()),
            _ => return Err(StdError::generic_err("a query cannot take this step")),
        }
        Ok(None)
    }

    fn to_self(&self, run: Vec<Step>) -> StdResult<WasmMsg> {
        wasm_execute(&self.env.contract.address, &Script { run }, vec![])
    }
}

fn fill(storage: &mut dyn Storage, prefix: &str, count: u32, value: &str) {
    for index in 0..count {
        storage.set(format!("{prefix}{index}").as_bytes(), value.as_bytes());
    }
}

fn submessage(storage: &mut dyn Storage, send: Submessage) -> StdResult<SubMsg> {
    let reply_on = send.reply_on.unwrap_or(ReplyOn::Never);
    if reply_on != ReplyOn::Never {
        journal::set_reply_steps(storage, send.id, &send.then)?;
    }
    Ok(SubMsg {
        id: send.id,
        payload: send.payload,
        msg: send.msg,
        gas_limit: send.gas_limit,
        reply_on,
    })
}

fn as_text((key, value): (Vec<u8>, Vec<u8>)) -> Value {
    json!([
        String::from_utf8_lossy(&key),
        String::from_utf8_lossy(&value)
    ])
}

#[inline(never)]
fn recurse(depth: u32) {
    if depth > 0 {
        recurse(depth - 1);
    }
    // Work after the call keeps the compiler from turning it into a loop.
    black_box(depth);
}
