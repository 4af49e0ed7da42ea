// go run ask_go.go FOLDER
//
// Prints the definitions in a Go repository, and what go/types resolves each call to. Tests are
// included, and files for other systems are not. Dependencies may be missing.
package main

import (
	"encoding/json"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"log"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

type definition struct {
	Path   string `json:"path"`
	Symbol string `json:"symbol"`
	Line   int    `json:"line"`
	Kind   string `json:"kind"`
}

type call struct {
	Path     string   `json:"path"`
	Line     int      `json:"line"`
	Name     string   `json:"name"`
	Resolves string   `json:"resolves"`
	Targets  []string `json:"targets,omitempty"`
}

// A folder holds a package, its own tests, and the tests that import it.
type folder struct {
	code, tests, externalTests []*ast.File
	imported                   *types.Package
}

var (
	positions   = token.NewFileSet()
	standard    = importer.ForCompiler(positions, "source", nil)
	moduleLine  = regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`)
	folders     = map[string]*folder{}   // by import path
	targets     = map[token.Pos]string{} // PATH:SYMBOL, by the position of the name
	files       = []string{}
	definitions = []definition{}
	calls       = []call{}
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// importPath gives the path by which a folder is imported, from the nearest go.mod.
func importPath(directory string) string {
	text, _ := os.ReadFile(path.Join(directory, "go.mod"))
	if found := moduleLine.FindSubmatch(text); found != nil {
		return string(found[1])
	}
	if directory == "." {
		return "repository"
	}
	return importPath(path.Dir(directory)) + "/" + path.Base(directory)
}

// read parses one file into its folder. It is called for every entry of the repository.
func read(name string, entry fs.DirEntry, err error) error {
	if err != nil || name == "." {
		return err
	}
	base := entry.Name()
	if entry.IsDir() && (base == "vendor" || base == "testdata" || base[0] == '.' || base[0] == '_') {
		return fs.SkipDir
	}
	if entry.IsDir() || path.Ext(base) != ".go" || !must(build.Default.MatchFile(path.Dir(name), base)) {
		return nil
	}
	file, err := parser.ParseFile(positions, name, nil, 0)
	if err != nil {
		log.Print("left out ", err)
		return nil
	}
	key := importPath(path.Dir(name))
	if folders[key] == nil {
		folders[key] = &folder{}
	}
	switch into := folders[key]; {
	case !strings.HasSuffix(base, "_test.go"):
		into.code = append(into.code, file)
	case strings.HasSuffix(file.Name.Name, "_test"):
		into.externalTests = append(into.externalTests, file)
	default:
		into.tests = append(into.tests, file)
	}
	files = append(files, name)
	for _, declaration := range file.Decls {
		defineAll(declaration)
	}
	return nil
}

// lastName gives the identifier that ends c, a.b.c, *c or c[T], or nil.
func lastName(expression ast.Expr) *ast.Ident {
	switch node := ast.Unparen(expression).(type) {
	case *ast.Ident:
		return node
	case *ast.SelectorExpr:
		return node.Sel
	case *ast.StarExpr:
		return lastName(node.X)
	case *ast.IndexExpr:
		return lastName(node.X)
	case *ast.IndexListExpr:
		return lastName(node.X)
	}
	return nil
}

func define(prefix string, name *ast.Ident, kind string) {
	at := positions.PositionFor(name.Pos(), false)
	definitions = append(definitions, definition{at.Filename, prefix + name.Name, at.Line, kind})
	targets[name.Pos()] = at.Filename + ":" + prefix + name.Name
}

// defineAll records a function or method, and the methods of each named interface in a declaration.
func defineAll(declaration ast.Decl) {
	prefix := ""
	if function, ok := declaration.(*ast.FuncDecl); ok {
		kind := "function"
		if function.Recv != nil {
			prefix, kind = lastName(function.Recv.List[0].Type).Name+".", "method"
		}
		define(prefix, function.Name, kind)
		prefix += function.Name.Name + "."
	}
	for node := range ast.Preorder(declaration) {
		named, ok := node.(*ast.TypeSpec)
		if !ok {
			continue
		}
		if methods, ok := named.Type.(*ast.InterfaceType); ok {
			for _, method := range methods.Methods.List {
				for _, name := range method.Names {
					define(prefix+named.Name.Name+".", name, "interface method")
				}
			}
		}
	}
}

// An imports finds packages in the repository or the standard library. The external tests of a
// package see it together with its own tests, as underTest.
type imports struct{ underTest *types.Package }

func (i imports) Import(name string) (*types.Package, error) {
	if i.underTest != nil && i.underTest.Path() == name {
		return i.underTest, nil
	}
	if found := folders[name]; found != nil {
		if found.imported == nil {
			found.imported = check(name, found.code, imports{}, nil)
		}
		return found.imported, nil
	}
	if _, err := os.Stat(filepath.Join(build.Default.GOROOT, "src", name)); err != nil {
		return nil, err // asking for it would make the go command try to download it
	}
	return standard.Import(name)
}

// check goes on past errors, since a missing dependency causes many.
func check(name string, sources []*ast.File, from imports, info *types.Info) *types.Package {
	config := types.Config{Importer: from, FakeImportC: true, Error: func(error) {}}
	checked, _ := config.Check(name, positions, sources, info)
	return checked
}

func resolve(called ast.Expr, name *ast.Ident, info *types.Info) (string, []string) {
	switch object := info.Uses[name].(type) {
	case nil:
		if selector, ok := called.(*ast.SelectorExpr); ok {
			owner, _ := selector.X.(*ast.Ident)
			if from, ok := info.Uses[owner].(*types.PkgName); ok && folders[from.Imported().Path()] == nil {
				return "outside", nil // in a missing dependency
			}
		}
		return "unresolved", nil
	case *types.Var:
		return "variable", nil
	case *types.TypeName:
		return "conversion", nil
	default:
		if target, ok := targets[object.Pos()]; ok {
			return "repository", []string{target}
		}
		return "outside", nil
	}
}

// recordCalls checks a package and records its calls.
func recordCalls(name string, sources []*ast.File, from imports) *types.Package {
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	checked := check(name, sources, from, info)
	for _, file := range sources {
		for node := range ast.Preorder(file) {
			if site, ok := node.(*ast.CallExpr); ok && lastName(site.Fun) != nil {
				called := lastName(site.Fun)
				at := positions.PositionFor(called.Pos(), false)
				resolves, found := resolve(site.Fun, called, info)
				calls = append(calls, call{at.Filename, at.Line, called.Name, resolves, found})
			}
		}
	}
	return checked
}

func main() {
	build.Default.CgoEnabled = false
	if err := os.Chdir(os.Args[1]); err != nil {
		log.Fatal(err)
	}
	if err := fs.WalkDir(os.DirFS("."), ".", read); err != nil {
		log.Fatal(err)
	}
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		each := folders[name]
		underTest := recordCalls(name, slices.Concat(each.code, each.tests), imports{})
		recordCalls(name+"_test", each.externalTests, imports{underTest})
	}
	answer := map[string]any{
		"referee": runtime.Version(), "files": files, "definitions": definitions, "calls": calls,
	}
	must(os.Stdout.Write(must(json.Marshal(answer))))
}
