package gate

import (
	"slices"
	"strings"
)

// tool is the rules for the programs in a list.
type tool struct {
	programs string
	rules    []rule
}

// rule holds a command whose arguments meet every term of when:
//
//	volume rm|prune   a subcommand, word by word; | parts alternatives and * stands for any text
//	...               any words, before the next word of the subcommand
//	-f|--force        an option, anywhere
//	+text             an argument, anywhere
//	@production       an argument or variable names production; also @staging, @test and @local
//	!term             the option, argument or setting is absent
type rule struct{ when, reason string }

var families = [...][]tool{
	gitTools, databaseTools, deployTools, publishTools, cloudTools, infrastructureTools,
	containerTools, backupTools, systemTools, credentialTools,
}

// apply reports the first rule that a call meets, and whether any of the tools is that program.
func (j *judge) apply(tools []tool, level severity, c call) (known bool) {
	if level < j.least {
		return false
	}
	for i := range tools {
		if !listed(c.name, tools[i].programs) {
			continue
		}
		known = true
		for _, r := range tools[i].rules {
			if j.meets(c, r.when) {
				j.report(level, r.reason)
				return true
			}
		}
	}
	return known
}

func (j *judge) meets(c call, when string) bool { return j.meetsFrom(c, c.args, when) }

// meetsFrom matches the terms of when, looking for the subcommand's next word in rest.
func (j *judge) meetsFrom(c call, rest arguments, when string) bool {
	term, when, _ := strings.Cut(when, " ")
	skipping := term == "..."
	if skipping {
		term, when, _ = strings.Cut(when, " ")
	}
	switch {
	case term == "":
		return true
	case term[0] == '!':
		return !j.meetsAnywhere(c, term[1:]) && j.meetsFrom(c, rest, when)
	case strings.IndexByte("-+@", term[0]) >= 0:
		return j.meetsAnywhere(c, term) && j.meetsFrom(c, rest, when)
	}
	for i, arg := range rest {
		if isOption(arg) {
			continue
		}
		if matches(arg, term) && j.spend(len(c.args)) && j.meetsFrom(c, rest[i+1:], when) {
			return true
		}
		if !skipping && !rest.mayBeValue(i) {
			break
		}
	}
	return false
}

// Words by which people name the place that a command acts on.
const (
	productionWords = "prod production prd live mainnet"
	stagingWords    = "staging stage stg dev development preview sandbox qa uat test testing testpypi local localhost minikube kind demo"
	testWords       = "test testing"
	localWords      = "local localhost localstack minikube kind verdaccio"
	// placeVariables choose that place from the environment.
	placeVariables = "*ENV *ENVIRONMENT *STAGE *PROFILE *CONTEXT *WORKSPACE *NAMESPACE *TARGET KUBECONFIG *DATABASE_URL *_APP"
)

func (j *judge) meetsAnywhere(c call, term string) bool {
	switch term {
	case "@production":
		return j.aimsAt(c, productionWords)
	case "@staging":
		return j.aimsAt(c, stagingWords) && !j.aimsAt(c, productionWords)
	case "@test":
		return (j.aimsAt(c, testWords) || j.inScratch() && !j.aimsAt(c, "postgres postgresql mysql host h")) && !j.aimsAt(c, productionWords)
	case "@local":
		return (j.aimsAt(c, localWords) || c.args.include("*127.0.0.1*")) && !j.aimsAt(c, productionWords)
	}
	if term[0] == '+' {
		return c.args.include(term[1:])
	}
	return c.args.has(term)
}

// inScratch reports whether the command has moved into a folder made for an experiment.
func (j *judge) inScratch() bool {
	rest, ok := j.inProject(j.dir)
	return ok && matches(rest, scratchNames)
}

// aimsAt reports whether an argument, or a variable that chooses a place, has one of the words.
func (j *judge) aimsAt(c call, words string) bool {
	names := func(text string) bool {
		text = strings.TrimPrefix(strings.TrimPrefix(text, j.ctx.Project), j.ctx.Home) // a user called dev is no clue
		return mentions(strings.NewReplacer("non-prod", "", "pre-prod", "", "/dev/null", "").Replace(text), words)
	}
	for name, v := range j.vars {
		if v.exported && matches(name, placeVariables) && slices.ContainsFunc(v.values, names) {
			return true
		}
	}
	for i, arg := range c.args {
		if !listed(c.args.at(i-1), "-m --message --description --notes --title") && names(arg) {
			return true
		}
	}
	return strings.HasPrefix(c.stdin, productionManifest) && names(c.stdin)
}
