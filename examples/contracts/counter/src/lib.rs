//! Counts how often it is called. It can also fail or never end, to show what a scheduler does then.

use cosmwasm_std::{
    entry_point, from_json, to_json_binary, to_json_vec, Binary, Deps, DepsMut, Empty, Env,
    MessageInfo, Response, StdResult, Storage,
};
use serde::{Deserialize, Serialize};

const COUNT: &[u8] = b"count";

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ExecuteMsg {
    Increment {},
    Fail {},
    Spin {},
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum QueryMsg {
    Count {},
}

#[derive(Serialize)]
struct CountResponse {
    count: u64,
}

#[entry_point]
pub fn instantiate(_deps: DepsMut, _env: Env, _info: MessageInfo, _: Empty) -> StdResult<Response> {
    Ok(Response::new())
}

#[entry_point]
pub fn execute(
    deps: DepsMut,
    _env: Env,
    _info: MessageInfo,
    msg: ExecuteMsg,
) -> Result<Response, String> {
    match msg {
        ExecuteMsg::Increment {} => increment(deps.storage).map_err(|error| error.to_string()),
        ExecuteMsg::Fail {} => Err("the counter was asked to fail".into()),
        ExecuteMsg::Spin {} => loop {
            std::hint::spin_loop();
        },
    }
}

#[entry_point]
pub fn query(deps: Deps, _env: Env, msg: QueryMsg) -> StdResult<Binary> {
    let QueryMsg::Count {} = msg;
    let count = load_count(deps.storage)?;
    to_json_binary(&CountResponse { count })
}

fn increment(storage: &mut dyn Storage) -> StdResult<Response> {
    let count = load_count(storage)? + 1;
    storage.set(COUNT, &to_json_vec(&count)?);
    Ok(Response::new().add_attribute("count", count.to_string()))
}

fn load_count(storage: &dyn Storage) -> StdResult<u64> {
    storage.get(COUNT).map_or(Ok(0), from_json)
}
