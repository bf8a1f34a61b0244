package main

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	wasmkeeper "github.com/CosmWasm/wasmd/x/wasm/keeper"
	wasmtypes "github.com/CosmWasm/wasmd/x/wasm/types"
	abci "github.com/cometbft/cometbft/abci/types"
	"github.com/cosmos/cosmos-sdk/crypto/keys/secp256k1"
	cryptotypes "github.com/cosmos/cosmos-sdk/crypto/types"
	sdk "github.com/cosmos/cosmos-sdk/types"
)

const (
	tokenSupply    = 1_000_000_000_000_000
	accountBalance = 1_000_000_000
)

// A bench is a chain with a workload's accounts and contracts, and the balances that are expected.
type bench struct {
	workload
	chain     *chain
	accounts  []*account
	contracts []string
	ledger    map[holding]int64
}

// A holding's asset is the chain's denomination or the address of a cw20 contract.
type holding struct{ asset, owner string }

type account struct {
	key              *secp256k1.PrivKey
	publicKey        cryptotypes.PubKey
	address          string
	number, sequence uint64
}

func newBench(w workload, home string, wasm []byte) *bench {
	b := &bench{workload: w, chain: &chain{home: home}, ledger: map[holding]int64{}}
	for index := range w.accountCount() {
		a := &account{key: &secp256k1.PrivKey{Key: digest("account", index)}, number: uint64(index)}
		a.publicKey = a.key.PubKey()
		a.address = sdk.AccAddress(a.publicKey.Address()).String()
		b.accounts = append(b.accounts, a)
		b.ledger[holding{denom, a.address}] = accountBalance
	}
	b.chain.open()
	b.chain.start(b.accounts, accountBalance)
	if w.Call != "bank" {
		b.chain.setUp(func(ctx sdk.Context) { b.deploy(ctx, wasm) })
	}
	return b
}

func (b *bench) deploy(ctx sdk.Context, wasm []byte) {
	keeper := wasmkeeper.NewGovPermissionKeeper(b.chain.app.WasmKeeper)
	creator := sdk.MustAccAddressFromBech32(b.accounts[0].address)
	var codeIDs []uint64
	for index := range b.Codes {
		codeID, _, err := keeper.Create(ctx, creator, variant(wasm, index), nil)
		check(err)
		check(keeper.PinCode(ctx, codeID))
		codeIDs = append(codeIDs, codeID)
	}
	msg := []byte(`{}`)
	if b.Call == "cw20" {
		msg = fmt.Appendf(nil, `{"name":"Bench","symbol":"BENCH","decimals":6,`+
			`"initial_balances":[{"address":"%s","amount":"%d"}]}`, b.chain.cron.sender, tokenSupply)
	}
	for index := range b.Contracts {
		address, _, err := keeper.Instantiate(ctx, codeIDs[index%b.Codes], creator, nil, msg, "bench", nil)
		check(err)
		b.contracts = append(b.contracts, address.String())
		if b.Call == "cw20" {
			b.ledger[holding{address.String(), b.chain.cron.sender}] = tokenSupply
		}
	}
}

// variant gives each copy after the first its own checksum, by adding an empty custom section.
func variant(wasm []byte, index int) []byte {
	if index == 0 {
		return wasm
	}
	name := fmt.Sprint("copy", index)
	return slices.Concat(wasm, []byte{0, byte(len(name) + 1), byte(len(name))}, []byte(name))
}

// contract is the one that a numbered schedule or account deals with.
func (b *bench) contract(index int) string {
	return b.contracts[index%len(b.contracts)]
}

// giveTokens gives each account a balance at its contract.
func (b *bench) giveTokens() {
	b.chain.setUp(func(ctx sdk.Context) {
		for index, a := range b.accounts {
			gift := call{b.contract(index), transferMsg(a.address, accountBalance)}
			expect(b.chain.cron.execute(ctx, []call{gift}), "could not give tokens to %s", a.address)
			b.expectTransfer(gift.contract, b.chain.cron.sender, a.address, accountBalance)
		}
	})
}

func (b *bench) expectTransfer(asset, from, to string, amount int64) {
	b.ledger[holding{asset, from}] -= amount
	b.ledger[holding{asset, to}] += amount
}

func (b *bench) checkBalances() int {
	ctx := b.chain.context()
	for h, expected := range b.ledger {
		var actual int64
		if h.asset == denom {
			owner := sdk.MustAccAddressFromBech32(h.owner)
			actual = b.chain.app.BankKeeper.GetBalance(ctx, owner, denom).Amount.Int64()
		} else {
			actual = readBalance(b.query(balanceQuery(h)))
		}
		expect(actual == expected, "%s holds %d of %s, not %d", h.owner, actual, h.asset, expected)
	}
	return len(b.ledger)
}

func (b *bench) query(request *abci.RequestQuery) *abci.ResponseQuery {
	return must(b.chain.app.Query(context.Background(), request))
}

func balanceQuery(h holding) *abci.RequestQuery {
	query := wasmtypes.QuerySmartContractStateRequest{
		Address:   h.asset,
		QueryData: fmt.Appendf(nil, `{"balance":{"address":"%s"}}`, h.owner),
	}
	return &abci.RequestQuery{
		Path: "/cosmwasm.wasm.v1.Query/SmartContractState",
		Data: must(query.Marshal()),
	}
}

func readBalance(response *abci.ResponseQuery) int64 {
	expect(response.IsOK(), "a query failed: %s", response.Log)
	var state wasmtypes.QuerySmartContractStateResponse
	check(state.Unmarshal(response.Value))
	var answer struct {
		Balance int64 `json:"balance,string"`
	}
	check(json.Unmarshal(state.Data, &answer))
	return answer.Balance
}

func transferMsg(to string, amount int64) string {
	return fmt.Sprintf(`{"transfer":{"recipient":"%s","amount":"%d"}}`, to, amount)
}

func recipient(index int) string {
	return sdk.AccAddress(digest("recipient", index)[:20]).String()
}

func digest(label string, index int) []byte {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s/%d", label, index))
	return sum[:]
}
