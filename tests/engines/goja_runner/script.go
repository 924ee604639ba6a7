package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/dop251/goja"
)

// get reads a dotted path. At each depth the rest of the path may also be one key.
func get(fields object, path string) any {
	if value, found := fields[path]; found {
		return value
	}
	first, rest, dotted := strings.Cut(path, ".")
	if inner, ok := fields[first].(object); dotted && ok {
		return get(inner, rest)
	}
	return nil
}

// put fails, as in Filebeat, where the path leads through something that is not an object.
func put(fields object, path string, value any) {
	first, rest, dotted := strings.Cut(path, ".")
	if _, found := fields[path]; found || !dotted {
		fields[path] = value
		return
	}
	if _, found := fields[first]; !found {
		fields[first] = object{}
	}
	put(fields[first].(object), rest, value)
}

// script offers only the part of the event API that the generated scripts need.
// An exception ends the run, where Filebeat would tag the event.
func script(source string) test {
	var current object
	var kept bool
	vm := goja.New()
	event := vm.NewObject()
	event.Set("Get", func(call goja.FunctionCall) goja.Value {
		return vm.ToValue(get(current, call.Argument(0).String()))
	})
	event.Set("Put", func(call goja.FunctionCall) goja.Value {
		put(current, call.Argument(0).String(), call.Argument(1).Export())
		return goja.Null()
	})
	event.Set("Cancel", func() { kept = false })
	console := object{"warn": func(text string) { fmt.Fprintln(os.Stderr, text) }}
	vm.Set("require", func(name string) any { return object{"console": console}[name] })
	must(vm.RunProgram(must(goja.Compile("inline.js", source, true))))
	process, _ := goja.AssertFunction(vm.Get("process"))
	return func(fields object) bool {
		current, kept = fields, true
		event.Set("fields", fields)
		must(process(goja.Undefined(), event))
		return kept
	}
}
