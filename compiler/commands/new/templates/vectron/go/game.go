package main

import "game/vectron"

// Positions are whole numbers from 0 to field.
const (
	field = 1024
	speed = 8
	reach = 48
)

type point struct{ x, y int }

var (
	ship               = point{512, 512}
	coin               = point{832, 512}
	score              = 0
	randomState uint32 = 1
)

func randomPosition() int {
	randomState = randomState*1664525 + 1013904223
	return int(128 + (randomState>>16)%768)
}

func step(position int, back, forward bool) int {
	if back {
		position -= speed
	}
	if forward {
		position += speed
	}
	return max(0, min(position, field))
}

func isNear(a, b int) bool {
	return a-b < reach && b-a < reach
}

func drawDiamond(at point, size float32, color uint32) {
	vectron.Push()
	vectron.Scale(size, size)
	vectron.Translate(float32(at.x)/field, float32(at.y)/field)
	vectron.SetColor(color)
	vectron.SetPosition(0, -1)
	vectron.DrawLineTo(1, 0)
	vectron.DrawLineTo(0, 1)
	vectron.DrawLineTo(-1, 0)
	vectron.DrawLineTo(0, -1)
	vectron.Pop()
}

// Runs 60 times a second.
//
//go:wasmexport update
func update() {
	held := vectron.GetInput()
	ship.x = step(ship.x, held&vectron.ButtonLeft != 0, held&vectron.ButtonRight != 0)
	ship.y = step(ship.y, held&vectron.ButtonUp != 0, held&vectron.ButtonDown != 0)
	if isNear(ship.x, coin.x) && isNear(ship.y, coin.y) {
		score++
		coin.x = randomPosition()
		coin.y = randomPosition()
		vectron.PlayTone(880, 80)
	}

	vectron.Clear(0x000010ff)
	drawDiamond(ship, 0.04, 0x40ff80ff)
	drawDiamond(coin, 0.02, 0xffd040ff)
	for i := range score {
		drawDiamond(point{32 + i%31*32, 32 + i/31*32}, 0.01, 0xffd040ff)
	}
}

// Go needs this, but the console never calls it.
func main() {}
