//! A price for a job's condition to watch. Anyone can set it, so it is for trying things out only.

use cosmwasm_std::{
    entry_point, to_json_vec, Binary, Decimal, Deps, DepsMut, Env, MessageInfo, Response, StdResult,
};
use serde::{Deserialize, Serialize};

const QUOTE: &[u8] = b"quote";

#[derive(Deserialize, Serialize)]
pub struct Quote {
    price: Decimal,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ExecuteMsg {
    Set(Quote),
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum QueryMsg {
    Price {},
}

#[entry_point]
pub fn instantiate(deps: DepsMut, _: Env, _: MessageInfo, quote: Quote) -> StdResult<Response> {
    publish(deps, quote)
}

#[entry_point]
pub fn execute(deps: DepsMut, _: Env, _: MessageInfo, msg: ExecuteMsg) -> StdResult<Response> {
    let ExecuteMsg::Set(quote) = msg;
    publish(deps, quote)
}

#[entry_point]
pub fn query(deps: Deps, _: Env, msg: QueryMsg) -> StdResult<Binary> {
    let QueryMsg::Price {} = msg;
    Ok(deps.storage.get(QUOTE).expect("set by instantiate").into())
}

fn publish(deps: DepsMut, quote: Quote) -> StdResult<Response> {
    deps.storage.set(QUOTE, &to_json_vec(&quote)?);
    Ok(Response::new().add_attribute("price", quote.price.to_string()))
}
