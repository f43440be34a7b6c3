import pytest

from sportlake.jobs.nfl.spellings import inches, roof, sixtieths, turf, wind_speed


@pytest.mark.parametrize(
    ("reader", "meanings"),
    [
        (wind_speed, {"8": 8, "6.0": 6, "13 MPH": 13, "10-20": 15, "15 gusts up to 25": 15}),
        (wind_speed, {"Calm": 0, "E": None, "SSW": None, "6,5": 6.5}),
        (roof, {"Oudoor": "outdoor", "Domed, closed": "closed", "Indoor, Open Roof": "open"}),
        (roof, {"Retractable Roof": None, "Cloudy": None}),
        (turf, {"Naturall Grass": "grass", "Natural": "grass", "FieldTurf 360": "artificial"}),
        (inches, {"6-4": 76, "6'04\"": 76, "76": 76, "4-Jun": 76, "Jun-00": 72, "tall": None}),
        (sixtieths, {"14:53:00": 893, "3:13": 193, ":37": 37, "2:53:00 PM": 893, "soon": None}),
        (sixtieths, {"12:45:00 AM": 45, "12:45:00 PM": 765}),
    ],
)
def test_free_text_is_cleaned_or_null(reader, meanings):
    assert {text: reader(text) for text in meanings} == meanings
