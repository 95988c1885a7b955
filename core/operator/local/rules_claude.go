package local

func claudeRules() []rule {
	const (
		stop = `stop halt abort interrupt cancel`
		task = ` task run turn work working request job thing everything all now right there here what whatever youre you are is doing on with generating thinking
			running operation action response going one he hes in its_tracks wait no enough hold_on i_said that_last last mission i_asked i_just_asked i_just_said i_just_sent execution process progress middle of it_all `
		context = `context conversation chat chat_history conversation_history context_window your_memory its_memory claudes_memory`
		said    = `say said saying reply replied answer answered respond responded response responses replies answers write wrote tell_me told_me come_back_with came_back_with`
	)
	return []rule{
		{tool: "stop_claude", verb: stop, also: task + where, name: aSession},
		{tool: "stop_claude", verb: `tell ask make get have`, needs: `stop halt abort`, also: `to` + task + where, name: aSession},
		{tool: "stop_claude", verb: `hit press send`, needs: `escape esc`, also: `key button`},
		{tool: "stop_claude", verb: `thats_enough enough knock_it_off cut_it_out hold_it hold_up hold_everything whoa woah cut_it_off call_it_off pause_claude stand_down`, also: stop + task},
		{tool: "stop_claude", verb: `escape esc break`, also: stop, more: withNoObject},
		{tool: "stop_claude", verb: `kill quit end terminate break_off`, needs: `task run turn request what whatever`, also: task + where, name: aSession},
		{
			tool: "stop_claude", when: busy, also: stop + task,
			verb: `wait hold_on hang_on a_second a_sec a_moment a_minute pause never_mind nevermind forget_it forget_that scratch_that kill_it kill_that drop_it quit freeze dont_do_that`,
		},

		{tool: "claude_command", args: args{"command": "clear"}, verb: `clear reset wipe forget erase flush`, needs: context, also: `your out whole entire history and start over fresh again` + where, name: aSession},
		{tool: "claude_command", args: args{"command": "clear"}, verb: `clear`, needs: `session history claude`, also: `your out`},
		{tool: "claude_command", args: args{"command": "clear"}, verb: `/clear slash_clear run do send type`, needs: `/clear slash_clear clear_command`, also: `command to`},
		{tool: "claude_command", args: args{"command": "clear"}, verb: `start begin new fresh give_me`, needs: `new fresh clean blank empty over + conversation chat context slate`, also: `with brand`},
		{tool: "claude_command", verb: `switch change set`, needs: `opus sonnet haiku`, also: `to over back model models`, more: modelName},
		{tool: "claude_command", verb: `use`, needs: `opus sonnet haiku + model claude`, also: `instead`, more: modelName},
		{tool: "claude_command", args: args{"command": "compact"}, verb: `compact compress condense shrink squash`, needs: context + ` session compact_the_history compact_history`, also: `your down to save free some space room tokens` + where, name: aSession},
		{tool: "claude_command", args: args{"command": "compact"}, verb: `compact /compact slash_compact run do send type`, needs: `compact /compact`, also: `command slash to`},
		{tool: "claude_command", args: args{"command": "compact"}, verb: `free_up summarize summarise trim`, needs: `context`, also: `some window to save space room`},

		{
			tool: "get_cost", name: aSession, needs: `cost costs costing spent spend spending bill tokens token_usage token_count usage expensive damage price_tag dollars money owe burned burnt price paying pay paid running_total set_me_back set_us_back charged charges tab bucks cents budget pricey costly`,
			also: where + `much many total overall altogether used use using up running run ran through gone burn burning consumed token count conversation chat work
				task till until estimate estimated report breakdown stats am racked rack roughly approximately far going it_all whole thing and api_usage take took taken input output eaten eat number blown chewed`,
		},
		{tool: "get_cost", needs: `how_much + used so_far was_that is_this`},

		{tool: "take_screenshot", needs: `screenshot screen_shot screenshots screengrab screen_grab screen_capture screencap`, also: screenWords},
		{tool: "take_screenshot", needs: `screen desktop monitor my_display the_display mac laptop computer macbook + show see look looks whats what picture photo pic image snap snapshot capture grab send shot`, also: screenWords},

		{tool: "read_session", verb: `search grep look check find scan`, needs: `conversation transcript chat session`, also: `through in back history`, intro: `for about for_mentions_of`, free: searchText},
		{tool: "read_session", verb: `search find look`, intro: `search find for up mentions_of`, free: searchIn},
		{tool: "read_session", needs: `what did has find where when + say said mention mentioned + claude it`, also: `where when find earlier before`, intro: `about regarding mention mentioned`, free: searchText},
		{
			tool: "read_session", args: args{"last": 1}, name: aSession, more: howMany, needs: said + ` + what whats read repeat show give last latest again hear`,
			also: where + numbers + ` last latest recent most previous final thing things repeat earlier before he full whole`,
		},
		{
			tool: "read_session", name: aSession, more: howMany, needs: `last latest recent previous final + message messages lines line result output thing exchange exchanges turns bit`,
			also: where + numbers + ` most repeat from conversation transcript chat`,
		},
		{tool: "read_session", name: aSession, needs: `transcript conversation chat session_history the_session + read show recap summary summarize summarise see whats`, also: where + `history latest end start`},
		{tool: "read_session", name: aSession, needs: `talked_about talking_about discussed i_ask i_asked recap catch_me_up fill_me_in what_did_i_miss what_have_i_missed up_to_speed what_happened whats_happened the_result the_results the_output its_output claudes_output the_outcome`, also: where + `bring while away gone since left`},
		{tool: "read_session", args: args{"last": 1}, verb: `repeat say_that_again say_it_again say_again come_again read_that_back read_it_back read_that_again read_it_again read_back pardon what_was_that
			read_that read_it read_me_that i_missed_that i_didnt_catch_that didnt_catch_that i_didnt_hear_that one_more_time`, also: `again to me yourself last one more time out back loud aloud`},

		{tool: "get_claude_status", name: aSession, needs: `status progress eta an_update any_update any_updates any_news the_latest sitrep update_me check_on check_in
			any_luck the_situation much_is_left much_left anything_happened did_it_work did_that_work how_did_it_go there_yet taking_so_long what_state progressing need_anything needs_anything need_me need_something the_question the_options`, also: where + `update report task work job making made things overall`},
		{
			tool: "get_claude_status", name: aSession,
			needs: asks + ` + doing done finished finish working busy idle stuck going happening up_to thinking waiting asking ready coming_along getting_on at_it complete completed free
				how_far how_much_longer what_step which_step current_step where_are_we where_its wheres_it where_is_it where_are_you where_is_claude wheres_claude where_we_are things_stand we_stand how_are_things hows_things how_is_claude hows_claude`,
			also: where + `task things everything work job along he hes step something nearly almost close long longer anymore way will be take going_to ok okay alright well good out`,
		},
		{tool: "get_claude_status", name: aSession, needs: `is_it is_claude are_you still + running alive there`, also: where},
		{tool: "get_claude_status", needs: `what whats + it claude + want wants need needs`, also: `run do permission approve`, when: busy},
		{tool: "get_claude_status", needs: `done finished ready busy update updates news`, more: endsInQuestionMark},
		{tool: "get_claude_status", name: aSession, mustName: true, needs: `hows how_is`, also: where},

		{tool: Help, needs: `what_can_you_do what_can_i_say what_can_i_ask what_commands how_does_voxa_work`, also: `voxa commands understand`},
		{tool: Help, verb: `help`, also: `voxa`, when: noSession},
	}
}

const screenWords = `take grab snap capture send shoot make quick my laptop laptops mac macs macbook computer computers screen desktop display monitor main phone from whole going_on happening`

func requestRules() []rule {
	return []rule{
		{tool: "send_to_claude", verb: `tell ask have get`, needs: `claude`, intro: `to :`, free: request},
		{tool: "send_to_claude", verb: `send say pass`, needs: `to_claude`, also: `on message`, intro: `:`, free: request},
		{tool: "send_to_claude", verb: `tell ask`, also: `one session project in`, name: aSession, mustName: true, intro: `to :`, free: request},
		{tool: "send_to_claude", verb: `in over_in for on`, name: anySession, mustName: true, intro: `session project one repo`, free: request},
	}
}

func queueRules() []rule {
	const (
		queue  = `queue queued cue queued_up lined_up backlog`
		remove = `remove delete drop cancel clear empty flush wipe scrap skip forget discard take get_rid_of purge ditch scratch never_mind dont_run dont_do kill undo`
		which  = numbers + ` first second third fourth fifth 1st 2nd 3rd last next latest number all everything every task tasks item items thing things request requests entry
			from off out of in on whole entire thats whats i just rest`
	)
	return []rule{
		{tool: "remove_task", verb: remove, needs: queue + ` pending_task pending_tasks waiting_tasks upcoming_tasks`, also: which, more: whichTask},
		{tool: "remove_task", verb: `unqueue dequeue`, also: which, more: whichTask},
		{tool: "remove_task", verb: remove, needs: `task tasks + first second third last next number all two three 1 2 3 4 5 task_one`, also: which, more: whichTask, when: hasQueue},
		{tool: "remove_task", verb: remove, needs: `first second third last next number all`, also: which, more: whichTask, when: after("list_queue")},
		{tool: "resume_queue", verb: `resume continue unpause restart start run carry_on keep_going go_on proceed unblock kick_off get move_on keep go_ahead process work_through`, needs: queue, also: where + `with again tasks task going moving rest next through back running to`, name: aSession},
		{tool: "resume_queue", verb: `resume unpause`, when: hasQueue},
		{tool: "list_queue", needs: queue + ` up_next coming_up pending_tasks tasks_pending tasks_are_pending tasks_waiting tasks_are_waiting waiting_to_run upcoming_tasks waiting_tasks whats_pending`, name: aSession,
			also: where + `tasks task things items requests many long left waiting pending next else empty status contents sitting much stuff`},
		{tool: "list_queue", needs: `tasks + waiting pending left remaining`},
		{tool: "list_queue", needs: `whats_waiting what_is_waiting what_else_is_waiting`, also: `to_be_done run`},
		{tool: "list_queue", needs: `whats_next what_is_next whats_left`, when: hasQueue},

		{tool: "queue_task", verb: `queue cue enqueue add put line_up`, needs: `queue cue enqueue line_up`, also: `another new task request to on in one more next for later following`, intro: `: to_queue task_to task request_to queue_to to_the_queue in_the_queue on_the_queue`, free: queuedRequest},
		{tool: "queue_task", verb: `queue cue enqueue line_up`, intro: `queue cue enqueue up this`, free: queuedRequest},
	}
}
