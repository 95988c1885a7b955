package local

func gitRules() []rule {
	const (
		commit  = `commit git_commit get_commit make_a_commit make_a_git_commit create_a_commit do_a_commit do_a_git_commit run_git_commit stage_and_commit stage_everything_and_commit stage_all_and_commit stage_it_and_commit add_and_commit save_and_commit check_in check_this_in check_that_in check_it_in`
		changes = ` changes change everything all these those them work files what we weve you youve i ive have got did done so_far stuff of latest to_git staged `
		tree    = where + ` git working tree directory copy branch local code files file since last commit against head from `
	)
	return []rule{
		{
			tool: "git_commit", verb: commit, also: changes + where + `with and using use commit`, name: aSession, free: commitMessage,
			intro: `as : , message message_is message_of message_saying saying called titled named call_it name_it label_it that_says m with_the_note and_say`,
		},
		{tool: "git_commit", verb: `save`, needs: `commit`, also: changes + `as in with`, intro: `called saying message named :`, free: commitMessage},
		{tool: "git_commit", verb: commit, also: changes + where, name: aSession},
		{
			tool: "git_push", verb: `push git_push get_push do_a_push do_a_git_push run_git_push`, name: aSession,
			also: changes + where + `to branch commit commits code origin origin_main origin_master remote upstream github git_hub gitlab bitbucket git last new_commit new_commits new_changes new_code new_work out local`,
		},
		{tool: "git_push", verb: `send upload get sync publish ship`, needs: `github git_hub gitlab origin remote upstream pushed`, also: changes + `to with onto branch commit commits code`},

		{tool: "git_diff", needs: `diff diffs git_dif the_dif`, also: tree + `run do changes uncommitted latest full condensed big`, name: aSession},
		{tool: "git_diff", verb: `review`, needs: `diff changes + with_me together`},
		{tool: "git_status", needs: `git_status get_status_of_the_repo git_state`, also: tree + `run do say says`, name: aSession},
		{tool: "git_status", needs: `status state + git repo repository branch tree working_copy`, also: tree, name: aSession},
		{tool: "git_status", needs: `branch + what which whats current`, also: tree + `am name checked_out called`, name: aSession},
		{tool: "git_status", needs: `uncommitted unstaged untracked unpushed staged dirty to_commit to_push committed pushed up_to_date_with_origin up_to_date_with_the_remote ahead behind`, also: tree + `changes commits work stuff left many everything or origin remote am main pending not`, name: aSession, more: isQuestion},
		{tool: "git_status", needs: `clean + tree repo repository branch git working_directory working_copy`, also: tree, name: aSession, more: isQuestion},
		{tool: "git_status", needs: `files + changed modified touched edited change touch modify + what which many list show any`, also: tree, name: aSession},
		{tool: "git_status", needs: `how hows what whats + the_repo git + look looks looking say doing`, also: tree},
		{tool: "git_diff", needs: `changed changes edits modified modifications different`, also: tree + `made make latest recent pending lines`, name: aSession, more: isQuestion},
		{tool: "git_diff", needs: `did + change edit modify`, also: tree, name: aSession},
	}
}

func jobRules() []rule {
	const (
		stop   = `stop kill end terminate shut_down shut cancel quit halt abort close take_down turn_off`
		output = `output logs log print printing printed saying say says lines tail`
		watch  = `watch follow monitor keep_an_eye_on keep_watching`
		tellMe = `let_me_know tell_me notify_me alert_me ping_me`
		ends   = `finish finishes end ends exit exits stops done finished complete completes crashes dies over`
		about  = ` job background process task running one `
	)
	reading := about + numbers + ` from latest errors error warnings`
	return []rule{
		{tool: "list_jobs", needs: `jobs background_tasks background_processes background_terminals in_the_background job_list pty_sessions`, also: `running background active open going many going_on alive status`},
		{tool: "list_jobs", needs: `servers processes + running`, also: `dev many`, when: hasJobs},
		{tool: "stop_job", verb: stop, also: about + `down off`, name: aJob, mustName: true},
		{tool: "stop_job", verb: stop, needs: `job background`, also: about + `down`, more: theJob},
		{tool: "read_job", needs: output, also: reading, name: aJob, mustName: true, more: howMany},
		{tool: "read_job", needs: `read show check how hows + job jobs doing going on`, also: reading, name: aJob, mustName: true},
		{tool: "read_job", needs: `is has have are did + up running alive down done finished finish crashed crash started start`, also: about, name: aJob, mustName: true},
		{tool: "read_job", needs: output + ` read + job jobs background`, also: reading, more: theJob},
		{tool: "watch_job", verb: watch, also: about + `output logs`, name: aJob, mustName: true},
		{tool: "watch_job", verb: watch, needs: `job background`, also: about, more: theJob},
		{tool: "watch_job", verb: tellMe, needs: `job + when once if + ` + ends, also: about + `is has`, more: theJob},
		{tool: "watch_job", verb: tellMe, needs: `when once if + ` + ends, also: about + `is are has have`, name: aJob, mustName: true},
	}
}
