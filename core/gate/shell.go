package gate

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// script judges shell text that reads stdin, and returns what it prints.
func (j *judge) script(text, stdin string) string {
	file := j.parse(text)
	if file == nil {
		j.report(firm, "cannot be read as a shell command, so it cannot be checked")
		j.lineByLine(text) // for the floor, which refuses only what it can name
		return ""
	}
	return j.block(file.Stmts, stdin)
}

func (j *judge) block(stmts []*syntax.Stmt, stdin string) string {
	defer j.leave()
	if !j.enter() {
		return ""
	}
	var out strings.Builder
	for _, stmt := range stmts {
		out.WriteString(j.statement(stmt, stdin))
		if j.depth == 1 && j.stayedIn != "" { // `cd gone; rm -rf *`
			j.dir, j.stayedIn = j.stayedIn, ""
		}
	}
	return out.String()
}

func (j *judge) statement(stmt *syntax.Stmt, stdin string) (out string) {
	if stmt == nil || !j.spend(0) {
		return ""
	}
	for _, r := range stmt.Redirs {
		stdin = j.redirectIn(r, stdin)
	}
	if stmt.Background {
		j.subshell(func() { out = j.command(stmt.Cmd, stdin) })
	} else {
		out = j.command(stmt.Cmd, stdin)
	}
	for _, r := range stmt.Redirs {
		out = j.redirectOut(r, out)
	}
	if !j.spend(len(out)) {
		return ""
	}
	return out
}

func (j *judge) redirectIn(r *syntax.Redirect, stdin string) string {
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		return j.heredoc(r)
	case syntax.WordHdoc:
		return j.text(r.Word) + "\n"
	case syntax.RdrIn:
		return j.read(j.text(r.Word))
	}
	return stdin
}

// redirectOut returns what is left on standard output.
func (j *judge) redirectOut(r *syntax.Redirect, out string) string {
	content, left := out, ""
	if r.N != nil && r.N.Value != "1" {
		content, left = unknownOutput, out
	}
	switch r.Op {
	case syntax.RdrOut, syntax.RdrClob, syntax.RdrAll, syntax.RdrAllClob:
		j.overwrite(j.text(r.Word), content)
	case syntax.AppOut, syntax.AppClob, syntax.AppAll, syntax.AppAllClob, syntax.RdrInOut:
		j.appendTo(j.text(r.Word), content)
	case syntax.DplOut, syntax.DplIn:
		j.text(r.Word)
		return out
	default:
		return out
	}
	return left
}

func (j *judge) command(cmd syntax.Command, stdin string) (out string) {
	switch cmd := cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		return j.simple(cmd, stdin)
	case *syntax.BinaryCmd:
		return j.binary(cmd, stdin)
	case *syntax.Block:
		return j.block(cmd.Stmts, stdin)
	case *syntax.Subshell:
		j.subshell(func() { out = j.block(cmd.Stmts, stdin) })
	case *syntax.IfClause:
		return j.conditional(cmd, stdin)
	case *syntax.WhileClause:
		return j.while(cmd, stdin)
	case *syntax.ForClause:
		return j.loop(cmd, stdin)
	case *syntax.CaseClause:
		j.text(cmd.Word)
		branches := []scope{j.subshell(func() {})}
		for _, item := range cmd.Items {
			branches = append(branches, j.subshell(func() { out += j.block(item.Stmts, stdin) }))
		}
		j.merge(branches...)
	case *syntax.FuncDecl:
		j.declare(cmd)
	case *syntax.DeclClause:
		for _, assign := range cmd.Args {
			j.assign(assign, cmd.Variant.Value == "export")
		}
	case *syntax.TimeClause:
		return j.statement(cmd.Stmt, stdin)
	case *syntax.CoprocClause:
		return j.statement(cmd.Stmt, stdin)
	default:
		j.substitutionsIn(cmd)
	}
	return out
}

func (j *judge) binary(cmd *syntax.BinaryCmd, stdin string) (out string) {
	defer j.leave()
	if !j.enter() {
		return ""
	}
	switch cmd.Op {
	case syntax.Pipe, syntax.PipeAll:
		j.subshell(func() { stdin = j.statement(cmd.X, stdin) })
		j.subshell(func() { out = j.statement(cmd.Y, stdin) })
	case syntax.OrStmt:
		out = j.statement(cmd.X, stdin)
		j.merge(j.scope, j.subshell(func() { out += j.statement(cmd.Y, stdin) }))
	default:
		return j.block(chain(cmd), stdin)
	}
	return out
}

// chain lists the commands of a && b && c, which the parser nests.
func chain(cmd *syntax.BinaryCmd) (stmts []*syntax.Stmt) {
	for {
		stmts = append(stmts, cmd.Y)
		left, ok := cmd.X.Cmd.(*syntax.BinaryCmd)
		if !ok || left.Op != syntax.AndStmt {
			stmts = append(stmts, cmd.X)
			slices.Reverse(stmts)
			return stmts
		}
		cmd = left
	}
}

func (j *judge) conditional(clause *syntax.IfClause, stdin string) (out string) {
	var branches []scope
	for ; clause != nil; clause = clause.Else {
		j.block(clause.Cond, stdin)
		branches = append(branches, j.subshell(func() { out += j.block(clause.Then, stdin) }))
		if clause.Else == nil && len(clause.Cond) > 0 {
			branches = append(branches, j.scope)
		}
	}
	j.merge(branches...)
	return out
}

// while follows the body once, or once for each line of input when the loop reads it.
func (j *judge) while(loop *syntax.WhileClause, stdin string) string {
	reads := slices.ContainsFunc(loop.Cond, func(stmt *syntax.Stmt) bool {
		call, ok := stmt.Cmd.(*syntax.CallExpr)
		return ok && len(call.Args) > 0 && call.Args[0].Lit() == "read"
	})
	inputs := []string{stdin}
	if reads && stdin != "" {
		inputs = slices.Collect(strings.Lines(stdin))
	}
	var out strings.Builder
	for _, input := range inputs {
		j.block(loop.Cond, input)
		out.WriteString(j.block(loop.Do, input))
	}
	return out.String()
}

func (j *judge) loop(loop *syntax.ForClause, stdin string) string {
	each, ok := loop.Loop.(*syntax.WordIter)
	if !ok {
		j.substitutionsIn(loop.Loop)
		return j.block(loop.Do, stdin)
	}
	items := j.fields(each.Items...)
	if !each.InPos.IsValid() && !each.Lparen.IsValid() {
		items = j.lookup("@")
	}
	names := each.Names // zsh can take several items at a time
	if each.Name != nil {
		names = []*syntax.Lit{each.Name}
	}
	if len(items) == 0 {
		for _, name := range names {
			items = append(items, unknownVariable+name.Value)
		}
	}
	var out strings.Builder
	for round := range slices.Chunk(items, len(names)) {
		round = append(round, make([]string, len(names)-len(round))...)
		for i, name := range names {
			j.set(name.Value, round[i])
		}
		out.WriteString(j.block(loop.Do, stdin))
	}
	return out.String()
}

// declare remembers a function. Its body is judged where it is called.
func (j *judge) declare(fn *syntax.FuncDecl) {
	if fn.Name == nil { // zsh runs a nameless function at once
		j.statement(fn.Body, "")
		return
	}
	j.funcs[fn.Name.Value] = fn.Body
	if j.forksItself(fn) {
		j.report(floor, forkBomb)
	}
}

func (j *judge) simple(call *syntax.CallExpr, stdin string) (out string) {
	argv := j.fields(call.Args...)
	if len(argv) == 0 || len(call.Assigns) == 0 {
		for _, assign := range call.Assigns {
			j.assign(assign, false)
		}
		return j.invoke(argv, stdin)
	}
	j.dir = j.subshell(func() {
		for _, assign := range call.Assigns {
			j.assign(assign, true)
		}
		out = j.invoke(argv, stdin)
	}).dir
	return out
}

// invoke runs a function, or else a program.
func (j *judge) invoke(argv []string, stdin string) string {
	if len(argv) == 0 {
		return ""
	}
	body, isFunction := j.funcs[argv[0]]
	if !isFunction || slices.Contains(j.calling, argv[0]) {
		return j.run(argv, stdin)
	}
	params := j.params
	j.params, j.calling = argv, append(j.calling, argv[0])
	out := j.block([]*syntax.Stmt{body}, stdin)
	j.params, j.calling = params, j.calling[:len(j.calling)-1]
	return out
}
