//! The parts of `cronmod.v1` that the game uses. proto/cronmod/v1 explains each field.

use cosmwasm_std::{AnyMsg, CosmosMsg, Deps, StdError, StdResult};
use prost::Message;

pub const ELAPSED_MILLIS: i32 = 7;
pub const INSERT: i32 = 1;
pub const REMOVE: i32 = 3;

#[derive(Message)]
pub struct MsgCreateJob {
    #[prost(string, tag = "1")]
    pub owner: String,
    #[prost(string, tag = "2")]
    pub name: String,
    #[prost(message, optional, tag = "3")]
    pub spec: Option<JobSpec>,
    #[prost(message, optional, tag = "4")]
    pub fee_funds: Option<Coin>,
}

#[derive(Message)]
pub struct MsgEditJob {
    #[prost(string, tag = "1")]
    pub sender: String,
    #[prost(message, optional, tag = "2")]
    pub job: Option<JobRef>,
    #[prost(uint64, tag = "3")]
    pub version: u64,
    #[prost(message, repeated, tag = "4")]
    pub edits: Vec<JobEdit>,
}

#[derive(Message)]
pub struct JobRef {
    #[prost(string, tag = "3")]
    pub name: String,
}

#[derive(Message)]
pub struct JobEdit {
    #[prost(int32, tag = "1")]
    pub action: i32,
    #[prost(uint32, tag = "2")]
    pub index: u32,
    #[prost(message, optional, tag = "3")]
    pub msg: Option<JobMessage>,
}

#[derive(Message)]
pub struct JobSpec {
    #[prost(message, optional, tag = "1")]
    pub trigger: Option<Trigger>,
    #[prost(message, repeated, tag = "2")]
    pub msgs: Vec<JobMessage>,
    #[prost(uint64, tag = "3")]
    pub gas_limit: u64,
}

#[derive(Message)]
pub struct Trigger {
    #[prost(message, optional, tag = "2")]
    pub every: Option<Duration>,
}

#[derive(Message)]
pub struct JobMessage {
    #[prost(message, optional, tag = "1")]
    pub execute: Option<JobCall>,
}

#[derive(Message)]
pub struct JobCall {
    #[prost(string, tag = "1")]
    pub contract: String,
    #[prost(bytes, tag = "2")]
    pub msg: Vec<u8>,
    #[prost(message, repeated, tag = "4")]
    pub context: Vec<ContextValue>,
}

#[derive(Message)]
pub struct ContextValue {
    #[prost(string, tag = "1")]
    pub pointer: String,
    #[prost(int32, tag = "2")]
    pub field: i32,
}

#[derive(Message)]
pub struct Duration {
    #[prost(int64, tag = "1")]
    pub seconds: i64,
    #[prost(int32, tag = "2")]
    pub nanos: i32,
}

#[derive(Message)]
pub struct Coin {
    #[prost(string, tag = "1")]
    pub denom: String,
    #[prost(string, tag = "2")]
    pub amount: String,
}

#[derive(Message)]
struct QueryJobAddressRequest {
    #[prost(string, tag = "1")]
    owner: String,
    #[prost(string, tag = "2")]
    name: String,
}

#[derive(Message)]
struct QueryJobAddressResponse {
    #[prost(string, tag = "1")]
    address: String,
}

pub fn packed(type_name: &str, message: impl Message) -> CosmosMsg {
    CosmosMsg::Any(AnyMsg {
        type_url: format!("/cronmod.v1.{type_name}"),
        value: message.encode_to_vec().into(),
    })
}

/// The sender that a job's calls will have. It is known before the job exists.
pub fn address(deps: Deps, owner: String, name: String) -> StdResult<String> {
    let request = QueryJobAddressRequest { owner, name }.encode_to_vec();
    let path = "/cronmod.v1.JobQuery/JobAddress".into();
    let answer = deps.querier.query_grpc(path, request.into())?;
    QueryJobAddressResponse::decode(answer.as_slice())
        .map(|response| response.address)
        .map_err(|error| StdError::generic_err(error.to_string()))
}
