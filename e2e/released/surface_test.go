package released

import (
	"bufio"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"skeg/internal/config"
	"skeg/internal/fault"
	"skeg/internal/httpapi"
	"skeg/internal/testkit"
)

func TestReleasedSurfaceIsKept(t *testing.T) {
	t.Parallel()
	o := offers{}
	o.commandLine(t)
	o.openAPI(t)
	o.mcpTools(t)
	o.goPackage(t)
	for _, setting := range config.Table() {
		if setting.Flag != "" {
			o.add("flag --%s", setting.Flag)
		}
		for _, name := range setting.Variables() {
			o.add("variable %s", name)
		}
	}
	for _, info := range fault.Catalog {
		o.add("error %s is HTTP %d", info.Code, info.Status)
	}
	o.mustKeep(t, "surface.txt")
}

// commandLine reads the reference, which a test in cmd/skeg keeps equal to the binary's own table.
func (o offers) commandLine(t *testing.T) {
	quoted, flags := regexp.MustCompile("`([^`]+)`"), regexp.MustCompile(`(?:^|, )(--?[\w-]+)`)
	reference, _, _ := strings.Cut(read(t, testkit.Root(), "docs", "commands.md"), "\n## Left out")
	for _, section := range strings.Split(reference, "\n### ")[1:] {
		name, _, _ := strings.Cut(section, "\n")
		o.add("command %s", name)
		position := 0
		for line := range strings.Lines(section) {
			terms := quoted.FindAllStringSubmatch(line, -1)
			switch {
			case strings.HasPrefix(line, "Also spelled "):
				for _, alias := range terms {
					o.add("command %s: alias %s", name, alias[1])
				}
			case strings.HasPrefix(line, "| `-"):
				for _, flag := range flags.FindAllStringSubmatch(terms[0][1], -1) {
					o.add("command %s: flag %s", name, flag[1])
				}
			case strings.HasPrefix(line, "| `"):
				position++
				o.add("command %s: argument %d", name, position)
			}
		}
	}
}

// openAPI has every route, and the arguments and result of every command that is not for people alone.
func (o offers) openAPI(t *testing.T) {
	reply := httptest.NewRecorder()
	new(httpapi.Server).ServeHTTP(reply, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/openapi.json", nil))
	var document object
	testkit.Must(t, json.Unmarshal(reply.Body.Bytes(), &document))
	for path, methods := range at(document, "paths") {
		for method := range at(methods) {
			route, operation := strings.ToUpper(method)+" "+path, at(methods, method)
			o.add("%s", route)
			o.schema(route+" takes ", at(operation, "requestBody", "content", "application/json", "schema"), true)
			o.schema(route+" gives ", at(operation, "responses", "200", "content", "application/json", "schema", "properties", "data"), false)
		}
	}
	for name, schema := range at(document, "components", "schemas") {
		o.schema("JSON "+name+" has ", at(schema), false)
	}
	for name := range at(document, "components", "parameters") {
		o.add("query %s", name)
	}
}

func at(value any, keys ...string) object {
	found, _ := value.(object)
	for _, key := range keys {
		found, _ = found[key].(object)
	}
	return found
}

// schema adds a line for each field: its types, and of an argument also that it is optional, and the values it allows.
func (o offers) schema(prefix string, schema object, argument bool) {
	required := fmt.Sprintf("%q", schema["required"])
	for name, value := range at(schema, "properties") {
		field := at(value)
		kinds := strings.Fields(strings.NewReplacer("[", "", "]", "", "null", "", "<nil>", "any").Replace(fmt.Sprint(field["type"])))
		o.add("%s%s: %s", prefix, name, strings.Join(kinds, " or "))
		if argument && !strings.Contains(required, `"`+name+`"`) {
			o.add("%s%s: optional", prefix, name)
		}
		allowed, _ := field["enum"].([]any)
		for _, word := range allowed {
			if word != nil {
				o.add("%s%s = %v", prefix, name, word)
			}
		}
		for _, inner := range []object{field, at(field, "items"), at(field, "additionalProperties")} {
			o.schema(prefix+name+".", inner, argument)
		}
	}
}

func (o offers) mcpTools(t *testing.T) {
	s := testkit.Browserless(t)
	for _, tool := range listTools(t, s, "mcp") {
		o.add("tool %s: by default", tool["name"])
	}
	for _, tool := range listTools(t, s, "mcp", "--tools", "all") {
		o.add("tool %s", tool["name"])
		o.schema(fmt.Sprintf("tool %s takes ", tool["name"]), at(tool, "inputSchema"), true)
	}
}

func listTools(t *testing.T, s *testkit.Skeg, words ...string) []object {
	cmd := s.Command(t.Context(), words...)
	in, err := cmd.StdinPipe()
	testkit.Must(t, err)
	out, err := cmd.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, cmd.Start())
	defer func() { _, _ = in.Close(), cmd.Wait() }() // the list is all that counts
	var reply struct{ Result struct{ Tools []object } }
	replies := json.NewDecoder(bufio.NewReader(out))
	for _, request := range []string{
		`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`,
		`{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\n" + `{"jsonrpc":"2.0","id":2,"method":"tools/list"}`,
	} {
		_, err := fmt.Fprintln(in, request)
		testkit.Must(t, err)
		testkit.Must(t, replies.Decode(&reply))
	}
	return reply.Result.Tools
}

func (o offers) goPackage(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(testkit.Root(), "*.go"))
	testkit.Must(t, err)
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		testkit.Must(t, err)
		ast.FileExports(file)
		for node := range ast.Preorder(file) {
			o.declaration(node)
		}
	}
}

func (o offers) declaration(node ast.Node) {
	switch node := node.(type) {
	case *ast.FuncDecl:
		if receiver := typesOf(node.Recv); receiver == "" || ast.IsExported(strings.TrimPrefix(receiver, "*")) {
			o.add("go func (%s) %s(%s) (%s)", receiver, node.Name, typesOf(node.Type.Params), typesOf(node.Type.Results))
		}
	case *ast.ValueSpec:
		for i, name := range node.Names {
			if name.IsExported() && i < len(node.Values) {
				o.add("go value %s %s = %s", name, types.ExprString(node.Type), types.ExprString(node.Values[i]))
			}
		}
	case *ast.TypeSpec:
		structure, ok := node.Type.(*ast.StructType)
		if !ok {
			o.add("go type %s %s", node.Name, types.ExprString(node.Type))
			return
		}
		o.add("go type %s struct", node.Name)
		for _, field := range structure.Fields.List {
			for _, name := range field.Names {
				o.add("go field %s.%s %s", node.Name, name, types.ExprString(field.Type))
			}
		}
	}
}

// typesOf leaves the names out, which are no promise.
func typesOf(list *ast.FieldList) string {
	if list == nil {
		return ""
	}
	var all []string
	for _, field := range list.List {
		for range max(1, len(field.Names)) {
			all = append(all, types.ExprString(field.Type))
		}
	}
	return strings.Join(all, ", ")
}
