package local

const (
	folders = ` folder directory dir project repo repository codebase workspace `
	goTo    = `switch go move change jump flip swap hop head return take_me put_me bring_me get_me back over come_back get_back focus`
)

func sessionRules() []rule {
	const (
		start = `start open launch begin boot spin_up fire_up kick_off bring_up start_up open_up load relaunch restart reopen run get give_me i_want i_need create make set_up add`
		place = ` in on at for inside under with from to into of called named `
	)
	return []rule{
		{
			tool: "list_sessions", needs: `sessions claudes_are many_claudes claude_instances`,
			also: `running open active live going many other status statuses names am driving available doing each every everything there`,
		},
		{tool: "list_sessions", needs: `projects repos + running are_open have_open got_open open_projects active going`, also: `many am`},
		{tool: "list_sessions", needs: `which what whats + session project + am are active current`, also: `talking on in using working one`},
		{tool: "list_sessions", needs: `session_list where_am_i whats_running what_is_running else_is_running currently_running one_is_active you_managing whats_open what_is_open everyone everything_doing have_running got_running`, also: `doing`},

		{tool: "list_dirs", needs: `projects repos repositories project_list`, also: `available browse pick choose open work from exist other`, more: besideThisProject},
		{
			tool: "list_dirs", name: aFolderOrNot, needs: `folders directories subfolders subdirectories sub-folders sub_folders dirs projects repos repositories folder_names folder_list project_list`,
			also: folders + `inside under within available browse recent pick choose open work from many live exist`,
		},
		{tool: "list_dirs", name: anOuterFolder, mustName: true, needs: `whats_in what_is_in whats_inside whats_under browse look_in look_inside ls`, also: folders},

		{tool: "make_dir", verb: `make create new start set_up add i_need i_want give_me spin_up begin`, needs: `folder directory dir project repo`, also: `new fresh empty brand me`, intro: `called named call_it name_it and_call_it and_name_it with_the_name :`, free: newFolder},
		{tool: "make_dir", verb: `make create new start`, needs: `folder directory dir project`, also: `new fresh empty me`, intro: `in inside under`, free: newFolderWithin},
		{tool: "make_dir", verb: `make create`, needs: `folder directory project`, also: `new me`},
		{tool: "make_dir", verb: `make create new mkdir`, needs: `folder directory dir new_project mkdir`, also: `new fresh empty me`, intro: `folder directory dir project mkdir at`, free: newPath},

		{
			tool: "new_session", verb: start + ` new another also second`, name: aFolderOrNot, mustName: true, also: folders + place + `brand running going code keep keeping and but leave open one alongside me`,
			needs: `new another second third additional extra separate parallel one_more add also too as_well alongside + session claude instance one also too as_well alongside`,
		},
		{tool: "new_session", verb: start + ` new another`, needs: `new another second additional extra separate parallel one_more + session claude`, also: folders + `here in same brand me`, more: here},

		{tool: "set_working_dir", verb: `set change switch move make point update`, needs: `working_directory working_folder working_dir work_directory cwd directory_to folder_to directories folders dir_to`, also: folders + `to over at be`, name: aFolderOrNot, mustName: true},
		{tool: "set_working_dir", verb: `go move cd`, needs: `up parent + folder directory level`, also: `one to`, args: args{"path": ".."}},
		{tool: "set_working_dir", verb: `cd`, also: folders + `to into over`, name: aFolderOrNot, mustName: true},

		{tool: "switch_session", verb: goTo + ` talk speak work use select activate make open show_me give_me resume connect let_me_talk i_want pull_up bring_up`, name: anySession, mustName: true,
			also: where + `to back over onto into through with me instead again active sessions projects folder line claude`, more: notAMakeover},
		{tool: "switch_session", verb: goTo, needs: `to + session_to sessions_to`, name: aSessionOrNot, mustName: true},
		{tool: "switch_session", verb: `switch swap change`, needs: `sessions session projects project`, also: `over`, more: theOtherSession},
		{tool: "switch_session", verb: `switch_back swap_back`, more: theOtherSession},
		{tool: "switch_session", also: where, name: bare(anySession), mustName: true, when: after("list_sessions", "switch_session")},

		{tool: "start_claude_session", verb: start, needs: `session claude`, also: folders + place + `fresh running going me code working coding`, name: aFolderOrNot, mustName: true},
		{tool: "start_claude_session", verb: `start launch open begin fire_up spin_up boot restart relaunch`, needs: `session claude`, also: `here in folder directory`, more: here},
		{tool: "start_claude_session", verb: `open open_up reopen load pull_up bring_up`, also: folders + `called named at in`, name: aProject(aFolderOrNot), mustName: true},
		{tool: "start_claude_session", verb: `start launch fire_up spin_up begin`, needs: folders + ` in working_on work_on`, also: place + `working`, name: aFolder, mustName: true},
		{tool: "start_claude_session", verb: goTo + ` work use start launch`, also: folders + place + `over`, name: aFolder, mustName: true, when: noSession},
		{tool: "set_working_dir", verb: goTo + ` navigate`, needs: `to into + navigate` + folders, also: `over back session work and instead`, name: aFolder, mustName: true},
		{tool: "set_working_dir", verb: `work use point`, needs: folders, also: `in on at from out_of instead`, name: aProject(aFolder), mustName: true},
		// Without a word such as "folder" this may be a misreading, so the current session is left running.
		{tool: "start_claude_session", verb: goTo + ` work`, needs: `to into work`, also: `in on over back instead`, name: aFolder, mustName: true},
		{tool: "switch_session", verb: `switch go jump`, needs: `to + session`, also: `over back`, name: aSessionOrNot, mustName: true},
		{tool: "start_claude_session", also: folders + `one`, name: bare(aFolder), mustName: true, when: func(w World) bool { return noSession(w) || w.Previous == "list_dirs" }},
	}
}

func terminalRules() []rule {
	const (
		terminal = `terminal terminal_window terminal_tab iterm iterm2 tmux ghostty warp`
		about    = ` open opened existing running already i ive have had got left thats is which was using started own window tab pane one session in on at for with
			there here laptop mac computer desk desktop instead working earlier before `
	)
	return []rule{
		{tool: "list_terminals", needs: `terminals terminal_windows terminal_tabs terminal_sessions terminal_list`, also: about + `many available attach find scan search other can connect machine discover`},
		{tool: "list_terminals", needs: `what which anything + attach_to`},
		{tool: "list_terminals", needs: `is_there do_i_have any find which + terminal`, also: about + `attach machine`},
		{tool: "list_terminals", needs: `claude + running open + anywhere somewhere where laptop mac computer machine windows`, also: about + `else`},

		{tool: "detach_terminal", verb: `detach disconnect unattach unhook let_go release leave stop_using stop_driving stop_controlling give_back give_me_back hand_back`, needs: terminal + ` detach unattach disconnect`, also: about + `from of alone but keep it_running leave and me`, name: aSessionOrTerminal},
		{tool: "detach_terminal", verb: `disconnect let_go`, needs: `from of + session one claude`, name: aSessionOrTerminal},
		{tool: "close_terminal", verb: `close kill quit exit shut shut_down end terminate get_rid_of`, needs: terminal + ` session claude`, also: about + `down out of project`, name: aSessionOrTerminal},
		{tool: "close_terminal", verb: `im i_am were`, needs: `done finished + session terminal + close kill end`, also: `with so`},
		{tool: "close_terminal", verb: `close shut_down`, needs: `one project`, also: `down out`, name: aSessionOrTerminal, mustName: true},

		{
			tool: "attach_terminal", needs: terminal, also: about + `to into onto over of from back me control`, name: aTerminal, more: notAChoiceOfProgram,
			verb: `use attach reattach connect hook hook_into hook_up take_over take_control pick_up grab join drive control switch go jump latch link work continue talk get tap plug hop resume`,
		},
		{tool: "attach_terminal", verb: `use attach connect take_over pick_up join hook_into`, needs: `claude session one what + open already existing running`, also: about + `to`, name: aTerminal},
		{tool: "attach_terminal", verb: `i ive theres there`, needs: terminal + ` + use attach connect take_over`, also: about + `to`},
		{tool: "attach_terminal", verb: `attach reattach take_over`, also: about + `to`, name: aTerminal},
		{tool: "attach_terminal", verb: `use take pick connect choose go_with`, also: `one to in`, name: aTerminal, mustName: true, when: after("list_terminals", "attach_terminal")},
		{tool: "attach_terminal", also: `one terminal`, name: bare(aTerminal), mustName: true, when: after("list_terminals", "attach_terminal")},
	}
}

func conversationRules() []rule {
	const (
		resume  = `resume continue reopen restore pick_up pick go_back go_back_to get_back return carry_on bring_back load reload open`
		earlier = ` last latest previous earlier old older past recent most prior yesterday yesterdays before saved morning mornings night nights `
	)
	return []rule{
		{tool: "list_conversations", needs: `conversations chats conversation_history chat_history + list what which show any see have give tell` + earlier, also: earlier + folders + `resume available many from pick`, name: aFolder},
		{tool: "list_conversations", needs: `sessions + past previous earlier old older resume prior yesterday yesterdays saved`, also: earlier + folders + `from`, name: aFolder},
		{tool: "list_conversations", needs: `what_can_i_resume what_can_we_resume to_resume work_on_before working_on_before work_on_yesterday working_on_yesterday`},
		{tool: "resume_conversation", verb: resume, needs: `conversation chat session`, also: earlier + `to with we had back from i`, intro: `about called named titled on where_we regarding`, free: conversationTitle},
		{tool: "resume_conversation", verb: resume, needs: `conversation chat`, also: earlier + folders + `to with we had back from i was were having in for again`, name: aFolder},
		{tool: "resume_conversation", verb: resume, needs: `session + ` + earlier, also: folders + `to with we had back from i in for again`, name: aFolder},
		{tool: "resume_conversation", verb: resume, needs: `left_off last_time`, also: earlier + folders + `where we i from to in with were`, name: aFolder},
		{tool: "resume_conversation", verb: `resume reopen`, needs: `conversation chat`, name: aTitle, mustName: true},
		{tool: "resume_conversation", verb: `resume`, when: noSession},
	}
}
