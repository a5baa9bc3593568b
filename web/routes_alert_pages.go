package web

func alertPageRoutes() []Route {
	return []Route{
		{get, "/alerts", (*h).FiringPage, signedIn},
		{get, "/alerts/rules", (*h).RulesPage, signedIn},
		{get, "/alerts/new", (*h).NewRulePage, signedIn},
		{post, "/alerts/new", (*h).SubmitRule, signedIn},
		{get, "/alerts/:alert", (*h).RulePage, signedIn},
		{get, "/alerts/:alert/edit", (*h).EditRulePage, signedIn},
		{post, "/alerts/:alert/edit", (*h).SubmitRule, signedIn},
		{post, "/alerts/:alert/pause", (*h).SubmitPauseRule, signedIn},
		{post, "/alerts/:alert/delete", (*h).SubmitDeleteRule, signedIn},
		{post, "/alerts/:alert/acknowledge", (*h).SubmitAcknowledge, signedIn},
		{post, "/alerts/:alert/silence", (*h).SubmitQuickSilence, signedIn},
		{get, "/silences", (*h).SilencesPage, signedIn},
		{get, "/silences/new", (*h).NewSilencePage, signedIn},
		{post, "/silences/new", (*h).SubmitSilence, signedIn},
		{post, "/silences/:silence/end", (*h).SubmitEndSilence, signedIn},
		{post, "/teams/:team/leftover-rules/:alert/adopt", (*h).SubmitAdoptRule, signedIn},
		{post, api + "/silences/preview", (*h).PreviewSilence, signedIn},
		{get, api + "/teams/:team/leftover-rules", (*h).ListLeftoverRules, signedIn},
		{post, api + "/alerts/:alert/adopt", (*h).AdoptAlertRule, signedIn},
	}
}
