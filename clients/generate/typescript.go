package main

import (
	"fmt"
	"slices"
	"strings"
)

func typeScript(a *api) string {
	var out strings.Builder
	fmt.Fprintf(&out, "// %s\n\nimport type { CallOptions, Reply } from './call.js';\n\n", banner)
	fmt.Fprintf(&out, "export type ErrorCode = %s;\n", quoted(a.codes, " | "))
	for _, r := range a.records {
		fmt.Fprintf(&out, "\nexport interface %s {\n%s}\n", r.name, tsFields(r.fields, "  "))
	}
	out.WriteString("\nexport abstract class Commands {\n")
	out.WriteString("  protected abstract call<Data>(command: string, args: object, options?: CallOptions): Promise<Reply<Data>>;\n")
	for _, m := range a.methods {
		out.WriteString(tsMethod(m))
	}
	return out.String() + "}\n"
}

func tsMethod(m method) string {
	help, options := strings.TrimSpace(m.Summary+" "+m.Details), "CallOptions"
	var parameters, args []string
	for _, f := range m.positional {
		help += "\n   * @param " + tsVariable(f.name) + " " + f.help
		parameters = append(parameters, tsVariable(f.name)+tsTyped(f))
		args = append(args, fmt.Sprintf("%q: %s", f.name, tsVariable(f.name)))
	}
	if len(m.named) > 0 {
		options += " & {\n" + tsFields(m.named, "    ") + "  }"
	}
	if !slices.ContainsFunc(m.named, func(f field) bool { return !f.optional }) {
		options += " = {}"
	} else { // what comes before a required parameter cannot be left out
		for i, f := range m.positional {
			if f.optional {
				parameters[i] = tsVariable(f.name) + ": " + tsType(f.shape) + " | undefined"
			}
		}
	}
	name := pascal(m.Name)
	return fmt.Sprintf("\n  %s\n  %s(%s): Promise<Reply<%s>> {\n    return this.call(%q, { %s }, options);\n  }\n",
		tsComment(help), strings.ToLower(name[:1])+name[1:], strings.Join(append(parameters, "options: "+options), ", "), m.result, m.Name, strings.Join(args, ", "))
}

func tsVariable(name string) string {
	if slices.Contains([]string{"options", "default", "function", "in", "new", "with"}, name) {
		return name + "_"
	}
	return name
}

func tsComment(help string) string { return "/** " + strings.ReplaceAll(help, "*/", `*\/`) + " */" }

func tsFields(fields []field, indent string) string {
	return joined(fields, "", func(f field) string {
		line := fmt.Sprintf("%s%q%s;\n", indent, f.name, tsTyped(f))
		if f.help != "" {
			line = indent + tsComment(f.help) + "\n" + line
		}
		return line
	})
}

func tsTyped(f field) string {
	if f.optional {
		return "?: " + tsType(f.shape)
	}
	return ": " + tsType(f.shape)
}

func tsType(s shape) string {
	switch s.kind {
	case choice:
		return quoted(s.values, " | ")
	case list:
		return "Array<" + tsType(*s.item) + ">"
	case dictionary:
		return "Record<string, " + tsType(*s.item) + ">"
	case nullable:
		return tsType(*s.item) + " | null"
	case named:
		return s.record
	}
	return map[kind]string{anything: "unknown", text: "string", truth: "boolean", whole: "number", number: "number"}[s.kind]
}
