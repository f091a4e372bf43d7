package fault

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"
	"testing"
)

// TestEveryGoroutineBelowTheEngineRecovers reads the source, since no input is known to make any of them panic.
func TestEveryGoroutineBelowTheEngineRecovers(t *testing.T) {
	files, seen := token.NewFileSet(), 0
	for _, name := range []string{"engine", "command", "browser", "page", "cdp", "secret"} {
		paths, _ := filepath.Glob(filepath.Join("..", name, "*.go")) // the pattern is well formed
		for _, path := range paths {
			if strings.HasSuffix(path, "_test.go") {
				continue
			}
			file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			for node := range ast.Preorder(file) {
				if work := startedBy(node); work != nil {
					if seen++; !recovers(work) {
						t.Errorf("%s: begin this goroutine with defer fault.Recover(nil)", files.Position(node.Pos()))
					}
				}
			}
		}
	}
	if seen == 0 {
		t.Error("no goroutine was found")
	}
}

// startedBy is the function that a node runs in another goroutine, or nil. One that is passed by name is plumbing, such as cancel.
func startedBy(node ast.Node) ast.Expr {
	switch node := node.(type) {
	case *ast.GoStmt:
		return node.Call.Fun
	case *ast.CallExpr:
		if method, ok := node.Fun.(*ast.SelectorExpr); ok && (method.Sel.Name == "Go" || method.Sel.Name == "AfterFunc") {
			if literal, ok := node.Args[len(node.Args)-1].(*ast.FuncLit); ok {
				return literal
			}
		}
	}
	return nil
}

func recovers(work ast.Expr) bool {
	literal, ok := work.(*ast.FuncLit)
	if !ok || len(literal.Body.List) == 0 {
		return false
	}
	first, ok := literal.Body.List[0].(*ast.DeferStmt)
	return ok && types.ExprString(first.Call.Fun) == "fault.Recover"
}
