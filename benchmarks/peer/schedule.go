package main

import "google.golang.org/protobuf/encoding/protowire"

const (
	endBlocker uint64 = iota
	beginBlocker
)

// A schedule is stored as a neutron.cron.Schedule. Its codec does what generated code would do,
// without reflection, which would slow the peer down.
type schedule struct {
	name       string
	period     uint64
	calls      []call
	lastHeight uint64
	stage      uint64
}

type call struct {
	contract string
	msg      string
}

func (s *schedule) encode() []byte {
	record := appendText(make([]byte, 0, 256*len(s.calls)), 1, s.name)
	record = appendNumber(record, 2, s.period)
	for _, c := range s.calls {
		record = protowire.AppendTag(record, 3, protowire.BytesType)
		size := 2 + protowire.SizeBytes(len(c.contract)) + protowire.SizeBytes(len(c.msg))
		record = protowire.AppendVarint(record, uint64(size))
		record = appendText(appendText(record, 1, c.contract), 2, c.msg)
	}
	return appendNumber(appendNumber(record, 4, s.lastHeight), 5, s.stage)
}

func decodeSchedule(record []byte) (s schedule) {
	eachField(record, func(field protowire.Number, number uint64, text []byte) {
		switch field {
		case 1:
			s.name = string(text)
		case 2:
			s.period = number
		case 3:
			s.calls = append(s.calls, decodeCall(text))
		case 4:
			s.lastHeight = number
		case 5:
			s.stage = number
		}
	})
	return s
}

func decodeCall(record []byte) (c call) {
	eachField(record, func(field protowire.Number, _ uint64, text []byte) {
		if field == 1 {
			c.contract = string(text)
		} else {
			c.msg = string(text)
		}
	})
	return c
}

func eachField(record []byte, visit func(field protowire.Number, number uint64, text []byte)) {
	for len(record) > 0 {
		field, kind, size := protowire.ConsumeTag(record)
		record = record[size:]
		var number uint64
		var text []byte
		if kind == protowire.VarintType {
			number, size = protowire.ConsumeVarint(record)
		} else {
			text, size = protowire.ConsumeBytes(record)
		}
		record = record[size:]
		visit(field, number, text)
	}
}

func appendText(record []byte, field protowire.Number, text string) []byte {
	return protowire.AppendString(protowire.AppendTag(record, field, protowire.BytesType), text)
}

func appendNumber(record []byte, field protowire.Number, number uint64) []byte {
	if number == 0 {
		return record
	}
	return protowire.AppendVarint(protowire.AppendTag(record, field, protowire.VarintType), number)
}
