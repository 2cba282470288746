package main

import (
	"encoding/binary"

	b "cart/bindings"
)

func report(holds bool) {
	b.KitReport(map[bool]float64{true: 1}[holds])
}

//go:wasmexport init
func start() {
	room := make([]byte, 16)
	b.KitNumbers(-8, 200, -1600, 60000, b.KitLowest, 4000000000, -5000000000, b.KitWidest, 1.5, -2.25, true)
	b.KitReport(float64(b.KitLoop(5)))
	report(b.KitIsOdd(3))
	pair := b.KitSwap(b.Vec2{X: 1, Y: 2})
	b.KitReport(float64(10*pair.X + pair.Y))
	report(b.KitBetter(b.KitMedalBronze) == b.KitMedalSilver)
	b.KitSay(string(room[:b.KitGreet("Zoë", room)]))
	b.KitReport(float64(b.KitGreet("Zoë", room[:2])))
	b.KitDump(room[:b.KitFill(room[:3])])
	b.KitSetDoubled(42)
	b.KitReport(float64(b.KitGetHalf()))
	b.KitSetName("too long to fit")
	b.KitSay(string(room[:b.KitGetName(room)]))
	record := b.KitRecord{Tag: 1, Amount: -2, Mark: [2]uint8{3, 4}, Wide: 1, Narrow: b.KitSideRight}
	packed, _ := binary.Append(nil, binary.LittleEndian, record)
	b.KitDump(packed)
	b.KitSetTags(b.KitExterior | b.KitDoor | b.KitSecret)
	b.KitReport(float64(b.KitGetTags() & (b.KitDoor | b.KitSecret)))
}

//go:wasmexport update
func update() {
	b.KitReport(float64(b.GetInput() & b.ButtonRight))
}

func main() {}
