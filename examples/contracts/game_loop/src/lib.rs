//! A game that creates its own job. The job's first message moves the game's clock on, and each
//! player has one more, which adds the time since the last run to that player's score.

mod job;

use cosmwasm_std::{
    entry_point, from_json, to_json_binary, to_json_vec, Addr, Binary, Coin, CosmosMsg, Deps,
    DepsMut, Env, MessageInfo, Response, StdError, StdResult, Storage,
};
use serde::{Deserialize, Serialize};

const GAME: &[u8] = b"game";
const JOB_NAME: &str = "loop";
const MAX_PLAYERS: usize = 16;
// Enough for a full game. A run pays only for the gas that it uses.
const GAS_LIMIT: u64 = 1_400_000;

/// Send the contract `fee_funds`, and enough beyond that for the job's deposit.
#[derive(Deserialize)]
pub struct InstantiateMsg {
    interval_ms: u32,
    fee_funds: Coin,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ExecuteMsg {
    Join {},
    Leave {},
    /// For the job alone.
    Tick {
        elapsed_ms: u64,
    },
    /// For the job alone.
    Score {
        player: Addr,
        elapsed_ms: u64,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum QueryMsg {
    Game {},
}

#[derive(Default, Deserialize, Serialize)]
struct Game {
    job_address: String,
    job_version: u64,
    ticks: u64,
    clock_ms: u64,
    /// In the order of their messages, each with its score.
    players: Vec<(Addr, u64)>,
}

#[entry_point]
pub fn instantiate(
    deps: DepsMut,
    env: Env,
    _: MessageInfo,
    msg: InstantiateMsg,
) -> StdResult<Response> {
    let owner = env.contract.address.to_string();
    let game = Game {
        job_address: job::address(deps.as_ref(), owner.clone(), JOB_NAME.into())?,
        job_version: 1,
        ..Game::default()
    };
    deps.storage.set(GAME, &to_json_vec(&game)?);
    let every = job::Duration {
        seconds: (msg.interval_ms / 1000).into(),
        nanos: (msg.interval_ms % 1000 * 1_000_000) as i32,
    };
    let create = job::MsgCreateJob {
        owner,
        name: JOB_NAME.into(),
        spec: Some(job::JobSpec {
            trigger: Some(job::Trigger { every: Some(every) }),
            msgs: vec![timed(&env, "tick", ExecuteMsg::Tick { elapsed_ms: 0 })?],
            gas_limit: GAS_LIMIT,
        }),
        fee_funds: Some(job::Coin {
            denom: msg.fee_funds.denom,
            amount: msg.fee_funds.amount.to_string(),
        }),
    };
    Ok(Response::new().add_message(job::packed("MsgCreateJob", create)))
}

#[entry_point]
pub fn execute(deps: DepsMut, env: Env, info: MessageInfo, msg: ExecuteMsg) -> StdResult<Response> {
    let mut game = load(deps.storage)?;
    let mut response = Response::new();
    match msg {
        ExecuteMsg::Join {} => response = response.add_message(game.join(&env, info.sender)?),
        ExecuteMsg::Leave {} => response = response.add_message(game.leave(&env, &info.sender)?),
        _ if info.sender.as_str() != game.job_address => {
            return Err(StdError::generic_err("only the game's job moves time on"));
        }
        ExecuteMsg::Tick { elapsed_ms } => {
            game.ticks += 1;
            game.clock_ms += elapsed_ms;
        }
        ExecuteMsg::Score { player, elapsed_ms } => {
            let seat = game.seat(&player)?;
            game.players[seat].1 += elapsed_ms;
        }
    }
    deps.storage.set(GAME, &to_json_vec(&game)?);
    Ok(response)
}

#[entry_point]
pub fn query(deps: Deps, _: Env, msg: QueryMsg) -> StdResult<Binary> {
    let QueryMsg::Game {} = msg;
    to_json_binary(&load(deps.storage)?)
}

impl Game {
    fn join(&mut self, env: &Env, player: Addr) -> StdResult<CosmosMsg> {
        if self.seat(&player).is_ok() {
            return Err(StdError::generic_err(format!(
                "{player} is already playing"
            )));
        }
        if self.players.len() == MAX_PLAYERS {
            return Err(StdError::generic_err("the game is full"));
        }
        let seat = self.players.len();
        self.players.push((player.clone(), 0));
        let elapsed_ms = 0;
        let message = timed(env, "score", ExecuteMsg::Score { player, elapsed_ms })?;
        Ok(self.edit(env, job::INSERT, seat, Some(message)))
    }

    fn leave(&mut self, env: &Env, player: &Addr) -> StdResult<CosmosMsg> {
        let seat = self.seat(player)?;
        self.players.remove(seat);
        Ok(self.edit(env, job::REMOVE, seat, None))
    }

    fn seat(&self, player: &Addr) -> StdResult<usize> {
        let seat = self.players.iter().position(|(each, _)| each == player);
        seat.ok_or_else(|| StdError::generic_err(format!("{player} is not playing")))
    }

    fn edit(
        &mut self,
        env: &Env,
        action: i32,
        seat: usize,
        msg: Option<job::JobMessage>,
    ) -> CosmosMsg {
        let index = seat as u32 + 1;
        let edit = job::MsgEditJob {
            sender: env.contract.address.to_string(),
            job: Some(job::JobRef {
                name: JOB_NAME.into(),
            }),
            version: self.job_version,
            edits: vec![job::JobEdit { action, index, msg }],
        };
        self.job_version += 1;
        job::packed("MsgEditJob", edit)
    }
}

/// A call to this contract, in which each run fills in `elapsed_ms`.
fn timed(env: &Env, variant: &str, msg: ExecuteMsg) -> StdResult<job::JobMessage> {
    let call = job::JobCall {
        contract: env.contract.address.to_string(),
        msg: to_json_vec(&msg)?,
        context: vec![job::ContextValue {
            pointer: format!("/{variant}/elapsed_ms"),
            field: job::ELAPSED_MILLIS,
        }],
    };
    Ok(job::JobMessage {
        execute: Some(call),
    })
}

fn load(storage: &dyn Storage) -> StdResult<Game> {
    from_json(storage.get(GAME).expect("set by instantiate"))
}
