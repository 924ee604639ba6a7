// Runs a generated filebeat.yml on Filebeat's own config loader and JavaScript engine.
// The pipeline around them is an imitation, written from Filebeat's documentation.
//
//	goja_runner show CONFIG     the config as Filebeat would see it, as JSON
//	goja_runner lines CONFIG    each line of stdin is a line of a file, in base64
//	goja_runner records CONFIG  each line of stdin is a JSON record
//
// For each input it prints the event, or null if that was dropped. Stderr gets the script's
// warnings, and last the CPU seconds that the pipeline took.
package main

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime"
	"syscall"
	"time"

	"github.com/elastic/go-ucfg"
	"github.com/elastic/go-ucfg/yaml"
)

type object = map[string]any

func must[T any](value T, err error) T {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	return value
}

func load(path string) (config object) {
	options := []ucfg.Option{ucfg.PathSep("."), ucfg.ResolveEnv, ucfg.VarExp}
	must(0, must(yaml.NewConfigWithFile(path, options...)).Unpack(&config, options...))
	return config
}

func decode(mode string, line []byte) (event object) {
	if mode == "lines" {
		return object{"message": string(must(base64.StdEncoding.DecodeString(string(line))))}
	}
	must(0, json.Unmarshal(line, &event))
	// In Filebeat this one field is a time, and not text.
	const form = "2006-01-02T15:04:05.000Z"
	text, _ := event["@timestamp"].(string)
	if stamp, err := time.Parse(form, text); err == nil && stamp.Format(form) == text {
		event["@timestamp"] = stamp
	}
	return event
}

func cpuSeconds() float64 {
	var usage syscall.Rusage
	must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
}

func main() {
	mode, config := os.Args[1], load(os.Args[2])
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	encoder := json.NewEncoder(out)
	if mode == "show" {
		must(0, encoder.Encode(config))
		return
	}
	steps := pipeline(config)
	var events []object
	lines := bytes.Split(must(io.ReadAll(os.Stdin)), []byte("\n"))
	for _, line := range lines[:len(lines)-1] {
		events = append(events, decode(mode, line))
	}
	runtime.GC()
	start := cpuSeconds()
	for i, event := range events {
		for _, keep := range steps {
			if !keep(event) {
				events[i] = nil
				break
			}
		}
	}
	fmt.Fprintln(os.Stderr, cpuSeconds()-start)
	for _, event := range events {
		if stamp, ok := event["@timestamp"].(time.Time); ok {
			event["@timestamp"] = stamp.Format("2006-01-02T15:04:05.000Z")
		}
		must(0, encoder.Encode(event))
	}
}
