from playwright.sync_api import expect

from facecore import Experiment, run
from facecore.rounding import percent


def test_a_sweep_shows_the_tuned_figure_and_pins_it(app):
    tuned = Experiment().changed({"people.count": 12}).tuned("projection.components", [2, 4, 30])
    app.open("/sweep?people.count=12&sweep.x=projection.components&sweep.x.values=2,4,30")
    expect(app.main).to_contain_text(f"without the test faces: {percent(run(tuned).accuracy)}")
    app.click("Pin the tuned method").run_if_asked()
    expect(app.main).to_contain_text("Eigenfaces, components tuned")
    app.page.reload()
    expect(app.main).to_contain_text("“Projection: Components” was chosen on the training faces")
