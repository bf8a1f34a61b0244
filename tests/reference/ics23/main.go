// Command ics23 checks proofs with the reference ICS-23 library, against its SmtSpec.
//
// It reads a JSON array of claims on standard input, with bytes in base64, and writes an array of
// booleans. A claim whose value is null says that the key is absent.
package main

import (
	"encoding/json"
	"log"
	"os"

	ics23 "github.com/cosmos/ics23/go"
)

type claim struct {
	Root, Proof, Key, Value []byte
}

func (c claim) holds() bool {
	var proof ics23.CommitmentProof
	if proof.Unmarshal(c.Proof) != nil {
		return false
	}
	if c.Value == nil {
		return ics23.VerifyNonMembership(ics23.SmtSpec, c.Root, &proof, c.Key)
	}
	return ics23.VerifyMembership(ics23.SmtSpec, c.Root, &proof, c.Key, c.Value)
}

func main() {
	var claims []claim
	if err := json.NewDecoder(os.Stdin).Decode(&claims); err != nil {
		log.Fatal(err)
	}
	verdicts := make([]bool, len(claims))
	for i, c := range claims {
		verdicts[i] = c.holds()
	}
	if err := json.NewEncoder(os.Stdout).Encode(verdicts); err != nil {
		log.Fatal(err)
	}
}
