package main

import (
	"fmt"

	abci "github.com/cometbft/cometbft/abci/types"
	sdk "github.com/cosmos/cosmos-sdk/types"
)

const (
	neutronLimit = 5
	idlePeriod   = 1_000_000_000
	argon2Msg    = `{"argon2":{"mem_cost":256,"time_cost":3}}`
)

func dueSchedules(b *bench) round {
	b.addSchedules(1, b.N)
	return func(_ int, timed func(func())) {
		cron := &b.chain.cron
		cron.succeeded, cron.failed = 0, 0
		timed(func() { b.chain.block(nil) })
		failures := 0
		for index := range b.N {
			amount := int64(1)
			if b.fails(index) {
				amount = 0
				failures++
			}
			for _, to := range b.payees(index) {
				if b.Call == "cw20" {
					b.expectTransfer(b.contract(index), cron.sender, to, amount)
				}
			}
		}
		expect(cron.succeeded == b.N-failures && cron.failed == failures,
			"%d runs succeeded and %d failed", cron.succeeded, cron.failed)
	}
}

func idleSchedules(b *bench) round {
	b.addSchedules(idlePeriod, neutronLimit)
	return func(_ int, timed func(func())) {
		timed(func() { b.chain.block(nil) })
	}
}

func deliverTxs(b *bench) round {
	if b.Call == "cw20" {
		b.giveTokens()
	}
	return func(index int, timed func(func())) {
		txs := b.signRound(index)
		timed(func() { b.deliver(txs) })
	}
}

func checkTxs(b *bench) round {
	return func(index int, timed func(func())) {
		txs := b.signRound(index)
		timed(func() {
			for _, tx := range txs {
				if result := must(b.chain.app.CheckTx(&abci.RequestCheckTx{Tx: tx})); !result.IsOK() {
					panic("a transaction was refused: " + result.Log)
				}
			}
		})
		b.deliver(txs)
	}
}

func smartQueries(b *bench) round {
	b.giveTokens()
	requests := make([]*abci.RequestQuery, b.N)
	for index := range requests {
		requests[index] = balanceQuery(holding{b.contract(index), b.accounts[index].address})
	}
	query := b.query
	if b.Direct {
		ctx, route := b.chain.context(), b.chain.app.GRPCQueryRouter().Route(requests[0].Path)
		query = func(request *abci.RequestQuery) *abci.ResponseQuery { return must(route(ctx, request)) }
	}
	responses := make([]*abci.ResponseQuery, b.N)
	return func(_ int, timed func(func())) {
		timed(func() {
			for index, request := range requests {
				responses[index] = query(request)
			}
		})
		for _, response := range responses {
			expect(readBalance(response) == accountBalance, "wrong balance: %s", response.Value)
		}
	}
}

func (b *bench) deliver(txs [][]byte) {
	for _, result := range b.chain.block(txs).TxResults {
		if !result.IsOK() {
			panic("a transaction failed: " + result.Log)
		}
	}
}

func (b *bench) addSchedules(period uint64, limit int) {
	b.chain.cron.limit = limit
	b.chain.setUp(func(ctx sdk.Context) {
		for index := range b.N {
			b.chain.cron.save(ctx, schedule{
				name:       fmt.Sprintf("schedule-%07d", index),
				period:     period,
				calls:      b.calls(index),
				lastHeight: uint64(ctx.BlockHeight()),
				stage:      endBlocker,
			})
		}
	})
}

func (b *bench) calls(index int) (calls []call) {
	for _, to := range b.payees(index) {
		msg := transferMsg(to, 1)
		if b.Call == "argon2" {
			msg = argon2Msg
		}
		calls = append(calls, call{b.contract(index), msg})
	}
	if b.fails(index) {
		calls = append(calls, call{b.contract(index), transferMsg(recipient(index), tokenSupply+1)})
	}
	return calls
}

// payees are the recipients of a schedule's messages.
func (b *bench) payees(index int) (addresses []string) {
	for message := range b.Messages {
		addresses = append(addresses, recipient(index*b.Messages+message))
	}
	return addresses
}

func (b *bench) fails(index int) bool {
	return b.FailEvery > 0 && index%b.FailEvery == 0
}
