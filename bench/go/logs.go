package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const (
	paths      = 200
	slowMillis = 750
)

type entry struct {
	path           string
	status, millis int
}

type pathTotal struct{ requests, millis int64 }

var logLines = sync.OnceValue(func() []string {
	lines := make([]string, parameter("lines"))
	for i := range lines {
		random := uint64(work(int64(i+1))) >> 1
		status := 200
		if (random>>10)%20 == 0 {
			status = 500
		}
		lines[i] = fmt.Sprintf("%d GET /items/%d %d %d", 1_700_000_000+i, random%paths, status, (random>>20)%1000)
	}
	return lines
})

// parseEntry reads TIME METHOD PATH STATUS MILLIS.
func parseEntry(line string) entry {
	_, line, _ = strings.Cut(line, " ")
	_, line, _ = strings.Cut(line, " ")
	path, line, _ := strings.Cut(line, " ")
	status, millis, _ := strings.Cut(line, " ")
	return entry{path, must(strconv.Atoi(status)), must(strconv.Atoi(millis))}
}

func logs(m *meter) (checksum int64) {
	lines, buffer := logLines(), parameter("buffer")
	m.start()
	raw := make(chan []string, buffer)
	parsed := make(chan []entry, buffer)
	kept := make(chan []entry, buffer)
	go func() {
		for batch := range slices.Chunk(lines, parameter("batch")) {
			raw <- batch
		}
		close(raw)
	}()
	go func() {
		each(parameter("parsers"), func(int) int64 {
			for batch := range raw {
				entries := make([]entry, len(batch))
				for i, line := range batch {
					entries[i] = parseEntry(line)
				}
				parsed <- entries
			}
			return 0
		})
		close(parsed)
	}()
	go func() {
		for batch := range parsed {
			batch = slices.DeleteFunc(batch, func(e entry) bool { return e.status < 500 && e.millis < slowMillis })
			if len(batch) > 0 {
				kept <- batch
			}
		}
		close(kept)
	}()
	totals := map[string]*pathTotal{}
	for batch := range kept {
		for _, e := range batch {
			total := totals[e.path]
			if total == nil {
				total = &pathTotal{}
				totals[e.path] = total
			}
			total.requests++
			total.millis += int64(e.millis)
		}
	}
	m.stop(len(lines))

	for path, total := range totals {
		checksum += int64(len(path)) * total.requests * total.millis
	}
	return checksum
}
