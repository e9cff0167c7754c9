package main

import (
	"slices"
	"sync"
	"sync/atomic"
)

// graphEdges holds each vertex's neighbours, one vertex after another.
var graphEdges = sync.OnceValue(func() []int32 {
	vertices := parameter("vertices")
	edges := make([]int32, vertices*parameter("degree"))
	for i := range edges {
		edges[i] = int32(uint64(work(int64(i+1))) >> 1 % uint64(vertices))
	}
	return edges
})

func graph(m *meter) (checksum int64) {
	edges, vertices, degree, chunk := graphEdges(), parameter("vertices"), parameter("degree"), parameter("chunk")
	m.start()
	levels := make([]atomic.Int32, vertices) // zero until a vertex is reached
	levels[0].Store(1)
	queue := make([]int32, 1, vertices) // every vertex reached, in order; the frontier is its end
	for head, level := 0, int32(2); head < len(queue); level++ {
		frontier := queue[head:]
		chunks := (len(frontier) + chunk - 1) / chunk
		found := make(chan []int32, chunks)
		for part := range slices.Chunk(frontier, chunk) {
			go func() { found <- expand(part, edges, degree, levels, level) }()
		}
		head = len(queue)
		for range chunks {
			queue = append(queue, <-found...)
		}
	}
	m.stop(vertices)

	for vertex := range levels {
		checksum += int64(vertex+1) * int64(levels[vertex].Load())
	}
	return checksum
}

// expand returns the neighbours that this call was the first to reach.
func expand(part, edges []int32, degree int, levels []atomic.Int32, level int32) []int32 {
	reached := make([]int32, 0, len(part)*degree)
	for _, vertex := range part {
		for _, neighbour := range edges[int(vertex)*degree:][:degree] {
			if levels[neighbour].Load() == 0 && levels[neighbour].CompareAndSwap(0, level) {
				reached = append(reached, neighbour)
			}
		}
	}
	return reached
}
