package web

func syslogRoutes() []Route {
	return []Route{
		{get, api + "/syslog-listeners", (*h).ListSyslogListeners, signedIn},
		{post, api + "/syslog-listeners", (*h).CreateSyslogListener, signedIn},
		{get, api + "/syslog-listeners/:listener", (*h).GetSyslogListener, signedIn},
		{patch, api + "/syslog-listeners/:listener", (*h).ChangeSyslogListener, signedIn},
		{del, api + "/syslog-listeners/:listener", (*h).DeleteSyslogListener, signedIn},
		{get, "/syslog", (*h).SyslogPage, signedIn},
		{post, "/syslog", (*h).SubmitSyslogListener, signedIn},
		{get, "/syslog/:listener", (*h).SyslogListenerPage, signedIn},
		{post, "/syslog/:listener", (*h).SubmitSyslogListenerChange, signedIn},
		{post, "/syslog/:listener/delete", (*h).SubmitSyslogListenerDeletion, signedIn},
	}
}
