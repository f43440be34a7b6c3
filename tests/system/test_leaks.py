from sportlake.jobs.leaks import check_leaks


def test_no_feature_table_of_the_simulated_leagues_leaks(demo_raw, spark):
    report = check_leaks([demo_raw], spark=spark).to_pandas()
    assert report["changed"].dropna().tolist() == []
    assert {"team_daily", "pitcher_daily", "elo", "game_features"} <= set(report["table"])
    assert report.groupby("table")["rows"].max().min() > 0
