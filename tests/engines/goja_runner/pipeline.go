package main

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A condition says whether it holds; a processor, whether the event is kept.
type test func(event object) bool

func list(value any) []any {
	items, _ := value.([]any)
	return items
}

func anyOf(tests []test) test {
	return func(event object) bool {
		return slices.ContainsFunc(tests, func(holds test) bool { return holds(event) })
	}
}

func not(holds test) test {
	return func(event object) bool { return !holds(event) }
}

// only gives the one key of a map, and its value. libbeat would pass over a second condition.
func only(value any) (string, any) {
	if entries := value.(object); len(entries) == 1 {
		for key, inner := range entries {
			return key, inner
		}
	}
	panic(fmt.Sprintf("expected one key in %v", value))
}

func onText(field string, holds func(string) bool) test {
	return func(event object) bool {
		text, ok := get(event, field).(string)
		return ok && holds(text)
	}
}

// matcher is as fast as libbeat's for a regex that is a literal.
func matcher(pattern string) func(string) bool {
	compiled := regexp.MustCompile(pattern)
	if literal, whole := compiled.LiteralPrefix(); whole && !strings.HasPrefix(pattern, "^") {
		return func(text string) bool { return strings.Contains(text, literal) }
	}
	return compiled.MatchString
}

func condition(config any) test {
	kind, body := only(config)
	var parts []test
	switch kind {
	case "not":
		return not(condition(body))
	case "or":
		for _, part := range list(body) {
			parts = append(parts, condition(part))
		}
		return anyOf(parts)
	case "and":
		for _, part := range list(body) {
			parts = append(parts, not(condition(part)))
		}
		return not(anyOf(parts))
	case "has_fields":
		for _, field := range list(body) {
			parts = append(parts, func(event object) bool { return get(event, field.(string)) == nil })
		}
		return not(anyOf(parts))
	}
	// The loader has split the field's name at its dots.
	field, value := only(body)
	for _, nested := value.(object); nested; _, nested = value.(object) {
		var name string
		name, value = only(value)
		field += "." + name
	}
	wanted := value.(string)
	switch kind {
	case "equals":
		return onText(field, func(text string) bool { return text == wanted })
	case "contains":
		return onText(field, func(text string) bool { return strings.Contains(text, wanted) })
	case "regexp":
		return onText(field, matcher(wanted))
	}
	panic("unknown condition " + kind)
}

func processor(config any) test {
	name, body := only(config)
	options, _ := body.(object)
	var run test
	switch name {
	case "script":
		if options["lang"] != "javascript" {
			panic("a script needs lang: javascript")
		}
		run = script(options["source"].(string))
	case "drop_event":
		run = func(object) bool { return false }
	case "include_fields":
		run = func(event object) bool {
			maps.DeleteFunc(event, func(key string, _ any) bool {
				return key != "@timestamp" && !slices.Contains(list(options["fields"]), any(key))
			})
			return true
		}
	case "add_kubernetes_metadata": // A test's records bring their own.
		run = func(object) bool { return true }
	default:
		panic("unknown processor " + name)
	}
	if options["when"] == nil {
		return run
	}
	holds := condition(options["when"])
	return func(event object) bool { return !holds(event) || run(event) }
}

func pipeline(config object) (steps []test) {
	var processors []any
	for _, input := range list(get(config, "filebeat.inputs")) {
		var wanted []test
		for _, pattern := range list(input.(object)["include_lines"]) {
			wanted = append(wanted, onText("message", matcher(pattern.(string))))
		}
		if wanted != nil {
			steps = append(steps, anyOf(wanted))
		}
		processors = append(processors, list(input.(object)["processors"])...)
	}
	for _, each := range append(processors, list(config["processors"])...) {
		steps = append(steps, processor(each))
	}
	return steps
}
