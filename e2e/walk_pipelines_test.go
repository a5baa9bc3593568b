package e2e_test

func pipelineProbes() map[string][]probe {
	const steps = `{"steps":[{"type":"remove","field":"noise"}]}`
	return map[string][]probe{
		"GET /api/v1/tables/:table/pipeline": {{may: viewer, shows: "steps"}},
		"PUT /api/v1/tables/:table/pipeline": {
			{may: editor, body: steps}, {may: editor, body: `{"steps":[{"type":"nope"}]}`, refused: true, shows: "not known"},
		},
		"POST /api/v1/tables/:table/pipeline/preview": {{may: editor, body: steps, shows: "outcome"}},
		"POST /api/v1/table-proposal":                 {{may: stranger, body: `{"sample":"a=1 b=2"}`, shows: "logfmt"}},

		"GET /tables/:table/pipeline": {{may: viewer, shows: "No steps"}},
		"POST /tables/:table/pipeline": {
			{may: editor, body: "do=save&0.type=remove&0.field=noise"}, {may: editor, body: "do=preview&0.type=remove&0.field=noise", shows: "applied"},
		},
		"GET /table-proposal":  {{may: stranger}},
		"POST /table-proposal": {{may: stranger, body: uploadForm("a.log", "a=1 b=2"), contentType: uploadType, shows: "logfmt"}},
	}
}
