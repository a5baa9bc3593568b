package web

func alertRoutes() []Route {
	return []Route{
		{get, api + "/alerts", (*h).ListAlertRules, signedIn},
		{post, api + "/alerts", (*h).CreateAlertRule, signedIn},
		{get, api + "/alerts/active", (*h).ListActiveAlerts, signedIn},
		{post, api + "/alerts/backtest", (*h).BacktestDraft, signedIn},
		{get, api + "/alerts/:alert", (*h).GetAlertRule, signedIn},
		{patch, api + "/alerts/:alert", (*h).UpdateAlertRule, signedIn},
		{del, api + "/alerts/:alert", (*h).DeleteAlertRule, signedIn},
		{get, api + "/alerts/:alert/backtest", (*h).BacktestAlertRule, signedIn},
		{get, api + "/alerts/:alert/history", (*h).AlertHistory, signedIn},
		{post, api + "/alerts/:alert/acknowledge", (*h).AcknowledgeAlert, signedIn},
		{del, api + "/alerts/:alert/acknowledge", (*h).AcknowledgeAlert, signedIn},
		{get, api + "/silences", (*h).ListSilences, signedIn},
		{post, api + "/silences", (*h).CreateSilence, signedIn},
		{del, api + "/silences/:silence", (*h).EndSilence, signedIn},
	}
}
