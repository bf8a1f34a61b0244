//! A contract that takes whatever steps a test lists, and keeps a log of what it saw.

mod journal;
mod msg;
mod steps;

use cosmwasm_std::{
    entry_point, to_json_binary, Binary, Deps, DepsMut, Env, MessageInfo, Reply, Response,
    StdResult,
};
use serde_json::json;

use msg::{QueryMsg, Script, Step};
use steps::{Call, ENDLESS_REPLY};

#[entry_point]
pub fn instantiate(deps: DepsMut, env: Env, info: MessageInfo, msg: Script) -> StdResult<Response> {
    Call::new(env, Some(info)).run(deps, msg.run)
}

#[entry_point]
pub fn execute(deps: DepsMut, env: Env, info: MessageInfo, msg: Script) -> StdResult<Response> {
    Call::new(env, Some(info)).run(deps, msg.run)
}

#[entry_point]
pub fn migrate(deps: DepsMut, env: Env, msg: Script) -> StdResult<Response> {
    Call::new(env, None).run(deps, msg.run)
}

#[entry_point]
pub fn reply(deps: DepsMut, env: Env, reply: Reply) -> StdResult<Response> {
    let call = Call::new(env, None);
    if reply.id == ENDLESS_REPLY {
        return call.run(deps, vec![Step::ReplyForever {}]);
    }
    journal::append(deps.storage, &call.entry("reply", json!(reply)))?;
    let steps = journal::reply_steps(deps.storage, reply.id)?;
    call.run(deps, steps)
}

#[entry_point]
pub fn query(deps: Deps, env: Env, msg: QueryMsg) -> StdResult<Binary> {
    match msg {
        QueryMsg::Log {} => to_json_binary(&journal::entries(deps.storage)?),
        QueryMsg::Get { key } => {
            let value = deps.storage.get(key.as_bytes());
            to_json_binary(&value.map(String::from_utf8).transpose()?)
        }
        QueryMsg::Run(steps) => {
            let call = Call::new(env, None);
            let mut entries = Vec::new();
            for step in steps {
                entries.extend(call.observe(deps, step)?);
            }
            to_json_binary(&entries)
        }
    }
}
