package e2e_test

func speedProbes() map[string][]probe {
	return map[string][]probe{
		"POST /tables/:table/speed": {{may: owner, body: "sampled_charts=true"}, {may: owner, body: "sample_above=few", refused: true}},
	}
}
