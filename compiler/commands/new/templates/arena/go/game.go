package main

import (
	"encoding/binary"
	"unsafe"

	"game/arena"
)

type heading struct {
	direction arena.Direction
	dx, dy    int16
}

var ways = []heading{
	{arena.DirectionNorth, 0, -1},
	{arena.DirectionEast, 1, 0},
	{arena.DirectionSouth, 0, 1},
	{arena.DirectionWest, -1, 0},
}

var way = ways[0]

// Every message to and from the arena goes through here.
var block [arena.ReserveSize]byte

func send(message any) {
	binary.Encode(block[:], binary.LittleEndian, message)
}

// Fills the message, and returns what follows it.
func receive(offset uint32, message any) []byte {
	size, _ := binary.Decode(block[offset:], binary.LittleEndian, message)
	return block[int(offset)+size:]
}

//go:wasmexport setup
func setup(size uint32) unsafe.Pointer {
	if int(size) > len(block) {
		return nil
	}
	identity := arena.BotIdentity{Major: 1}
	copy(identity.Name[:], "Rover")
	send(identity)
	return unsafe.Pointer(&block)
}

//go:wasmexport receiveGameParams
func receiveGameParams(offset uint32) bool {
	var parameters arena.InitialParameters
	receive(offset, &parameters)
	return parameters.ParamsVersion == arena.ParamsVersion
}

func tileAhead(tiles []byte, count int) arena.Tile {
	width := 2*int(tiles[count]) + 1 // the radius follows the tiles
	return arena.Tile(tiles[count/2+int(way.dy)*width+int(way.dx)])
}

// Plays one turn.
//
//go:wasmexport tick
func tick(offset uint32) {
	var now arena.PresentCircumstances
	tiles := receive(offset, &now)
	count := int(now.TileCount)
	for tries := 0; tries < 8 && tileAhead(tiles, count) == arena.TileWall; tries++ {
		way = ways[arena.GetRandomInt(0, 4)]
	}
	if tileAhead(tiles, count) == arena.TileClosedDoor {
		send(arena.DoorMove{Tag: arena.MoveOpen, Dx: way.dx, Dy: way.dy})
	} else {
		send(arena.StepMove{Tag: arena.MoveTo, Direction: way.direction, Distance: 1})
	}
}

// Go needs this, but the arena never calls it.
func main() {}
