package tool

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"voxa/core/claude/transcript"
	"voxa/core/folder"
)

const listedConversations = 30

type conversationsResult struct {
	Reply
	Conversations []transcript.Conversation `json:"conversations"`
}

func (t sessionTools) conversations(path string, n int) (list []transcript.Conversation, err error) {
	if strings.TrimSpace(path) != "" {
		if path, err = t.resolve(path); err != nil {
			return nil, err
		}
	}
	list, err = transcript.Conversations(t.Config.ClaudeDir(), path, n)
	return append([]transcript.Conversation{}, list...), err
}

func titles(list []transcript.Conversation) (lines []string) {
	for _, c := range list {
		lines = append(lines, fmt.Sprintf("“%s” in %s", c.Title, filepath.Base(c.Dir)))
	}
	return lines
}

func (t sessionTools) listConversations(_ context.Context, _ Caller, args optionalPathArgs) (conversationsResult, error) {
	list, err := t.conversations(args.Path, listedConversations)
	result := conversationsResult{Message: "There are no past conversations.", Conversations: list}
	if len(list) > 0 {
		result.Message = fmt.Sprintf("The latest conversations: %s.", some(titles(list), "; "))
	}
	return result, err
}

type resumeArgs struct {
	Conversation string `json:"conversation,omitempty" jsonschema:"its id, or words of its title; leave it out for the latest that is not open"`
	optionalPathArgs
}

func (t sessionTools) resume(ctx context.Context, _ Caller, args resumeArgs) (startResult, error) {
	list, err := t.conversations(args.Path, 10*listedConversations)
	if err != nil {
		return startResult{}, err
	}
	open := t.OpenConversations()
	chosen, err := chooseConversation(list, strings.TrimSpace(args.Conversation), open)
	if err != nil {
		return startResult{}, err
	}
	// Two Claudes in one conversation would both write its transcript.
	switch id, isOpen := open[chosen.ID]; {
	case isOpen && id == "":
		return startResult{}, fmt.Errorf("“%s” is open in one of your terminals; attach to it instead", chosen.Title)
	case isOpen:
		s, err := t.Switch(id)
		return startResult{about: describe(s, "That conversation is open in %s, so I switched to it.", s.Name)}, err
	}
	result, err := announce(t.Start(ctx, chosen.Dir, chosen.ID))
	result.Message = fmt.Sprintf("Resumed “%s”. %s", chosen.Title, result.Message)
	return result, err
}

func chooseConversation(list []transcript.Conversation, words string, open map[string]string) (transcript.Conversation, error) {
	var names []string
	for _, c := range list {
		if _, isOpen := open[c.ID]; c.ID == words || (words == "" && !isOpen) {
			return c, nil
		}
		names = append(names, c.Title)
	}
	if words == "" {
		return transcript.Conversation{}, errors.New("there is no past conversation to resume; start a new session")
	}
	var candidates []transcript.Conversation
	for _, i := range folder.Match(words, names) {
		candidates = append(candidates, list[i])
	}
	switch len(candidates) {
	case 1:
		return candidates[0], nil
	case 0:
		return transcript.Conversation{}, fmt.Errorf("there is no conversation %q; list the conversations, and choose one", words)
	}
	return transcript.Conversation{}, fmt.Errorf("%q could be several conversations; give the id of one of %s", words, some(titles(candidates), "; "))
}
