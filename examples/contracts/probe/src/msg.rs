//! The probe's JSON interface.

use cosmwasm_std::{Binary, CosmosMsg, ReplyOn};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The message of instantiate, execute and migrate: `{"run": [step, ...]}`, or `{}` to do nothing.
#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Script {
    pub run: Vec<Step>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum QueryMsg {
    /// Every entry of the log, oldest first.
    Log {},
    /// The text under a key, or null.
    Get { key: String },
    /// Takes steps that change nothing, and answers with the entries that they would have logged.
    Run(Vec<Step>),
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Step {
    Write {
        key: String,
        value: Text,
    },
    Remove {
        key: String,
    },
    /// Removes `to` if there is nothing under `from`.
    Copy {
        from: String,
        to: String,
    },
    /// Writes `value` under `prefix` followed by each number below `count`.
    Fill {
        prefix: String,
        count: u32,
        value: Text,
    },
    Attribute {
        key: String,
        value: Text,
    },
    /// Emits an event with one attribute.
    Event {
        r#type: String,
        key: String,
        value: Text,
    },
    Data(Text),
    Send(Submessage),
    /// Sends a submessage whose reply sends another.
    ReplyForever {},
    /// Sends this step to itself.
    ExecuteForever {},

    // The steps from here on also work in a query.
    /// Logs `{"value": ...}`.
    Log(Value),
    /// Logs `{"pairs": [[key, value], ...]}`.
    Scan {
        start: Option<String>,
        end: Option<String>,
        #[serde(default)]
        descending: bool,
        limit: Option<u32>,
    },
    /// Sends any JSON as a `QueryRequest`, and logs `{"answer": ...}` as the host gave it.
    Query(Value),
    /// Queries itself with this step.
    QueryForever {},
    /// Calls a function this many frames deep.
    Recurse(u32),
    /// Takes this many bytes of memory.
    Hog(u32),
    /// Goes round a loop this many times.
    Burn(u64),
    Fail(Text),
    Panic(Text),
}

/// The reply logs `{"reply": ...}`, and goes on to the steps in `then`.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Submessage {
    pub msg: CosmosMsg,
    pub reply_on: Option<ReplyOn>,
    #[serde(default)]
    pub id: u64,
    pub gas_limit: Option<u64>,
    #[serde(default)]
    pub payload: Binary,
    /// Kept by `id`, so submessages with different steps need different ids.
    #[serde(default)]
    pub then: Vec<Step>,
}

/// `"text"`, or `["text", times]` to make a large value from a small message.
#[derive(Deserialize, Serialize)]
#[serde(untagged)]
pub enum Text {
    Plain(String),
    Repeated(String, u32),
}

impl Text {
    pub fn expand(self) -> String {
        match self {
            Text::Plain(text) => text,
            Text::Repeated(text, times) => text.repeat(times as usize),
        }
    }
}
