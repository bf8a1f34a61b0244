package main

import (
	wasmtypes "github.com/CosmWasm/wasmd/x/wasm/types"
	codectypes "github.com/cosmos/cosmos-sdk/codec/types"
	sdk "github.com/cosmos/cosmos-sdk/types"
	"github.com/cosmos/cosmos-sdk/types/tx"
	"github.com/cosmos/cosmos-sdk/types/tx/signing"
	authtypes "github.com/cosmos/cosmos-sdk/x/auth/types"
	banktypes "github.com/cosmos/cosmos-sdk/x/bank/types"
)

const (
	txGas = 200_000
	txFee = 5_000
)

// signRound makes a round's transactions, and enters their effects in the ledger.
func (b *bench) signRound(round int) (txs [][]byte) {
	feeCollector := authtypes.NewModuleAddress(authtypes.FeeCollectorName).String()
	for position := range b.N {
		serial := round*b.N + position
		sender := serial % len(b.accounts)
		from, to := b.accounts[sender].address, recipient(position)
		if b.NewRecipients {
			to = recipient(serial)
		}
		asset := denom
		var msg sdk.Msg = &banktypes.MsgSend{FromAddress: from, ToAddress: to, Amount: coins(1)}
		if b.Call == "cw20" {
			asset = b.contract(sender)
			msg = &wasmtypes.MsgExecuteContract{Sender: from, Contract: asset, Msg: []byte(transferMsg(to, 1))}
		}
		txs = append(txs, b.accounts[sender].sign(msg))
		b.expectTransfer(asset, from, to, 1)
		b.expectTransfer(denom, from, feeCollector, txFee)
	}
	return txs
}

func (a *account) sign(msg sdk.Msg) []byte {
	body := tx.TxBody{Messages: []*codectypes.Any{must(codectypes.NewAnyWithValue(msg))}}
	direct := tx.ModeInfo_Single{Mode: signing.SignMode_SIGN_MODE_DIRECT}
	auth := tx.AuthInfo{
		Fee: &tx.Fee{Amount: coins(txFee), GasLimit: txGas},
		SignerInfos: []*tx.SignerInfo{{
			PublicKey: must(codectypes.NewAnyWithValue(a.publicKey)),
			ModeInfo:  &tx.ModeInfo{Sum: &tx.ModeInfo_Single_{Single: &direct}},
			Sequence:  a.sequence,
		}},
	}
	a.sequence++
	doc := tx.SignDoc{
		BodyBytes:     must(body.Marshal()),
		AuthInfoBytes: must(auth.Marshal()),
		ChainId:       chainID,
		AccountNumber: a.number,
	}
	signature := must(a.key.Sign(must(doc.Marshal())))
	raw := tx.TxRaw{BodyBytes: doc.BodyBytes, AuthInfoBytes: doc.AuthInfoBytes, Signatures: [][]byte{signature}}
	return must(raw.Marshal())
}
