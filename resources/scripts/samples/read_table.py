"""Makes the samples of the example read_table, and records their true rows."""

import numpy as np

from resources.scripts.documents.sheet import Sheet, font_of, save_samples
from resources.scripts.documents.tables import Content, Layout

DELIVERY = Content(
    [
        ["Part", "Measured", "", "Batch"],
        ["", "Weight", "Length", ""],
        ["Valve seat", "12.40", "38.5", "007"],
        ["Pump housing", "874.25", "", "412"],
        ["Shaft seal", "3.15", "22.0", "058"],
        ["Total weight", "889.80", "", ""],
    ],
    {(0, 0): (2, 1), (0, 1): (1, 2), (0, 3): (2, 1), (5, 1): (1, 3)},
    header_rows=2,
)
SERVICE = Content(
    [
        ["Task", "Hours", "Cost"],
        ["Replace the filter and check the seal of the housing", "250", "38.50"],
        ["Measure the flow", "500", "12.00"],
        ["Change the bearing", "4000", "215.75"],
        ["Clean the valve", "750", "9.25"],
    ]
)
SHIFTS = Content([["Shift", "Made", "Passed"], ["Early", "1240", "1228"], ["Late", "1187", "1179"]])


def main() -> None:
    random, font, samples = np.random.default_rng(4), font_of(None, 20), {}
    delivery, service, shifts = (Layout(content, font) for content in (DELIVERY, SERVICE, SHIFTS))
    sheet = Sheet(*(delivery.size + 80))
    delivery.draw(sheet, (40, 40), "grid", "dark header and stripes", thickness=2)
    samples["photo.jpg"] = sheet.scanned(random, tilt=2.5, noise=4)[0], {"rows": DELIVERY.rows}
    sheet = Sheet(560, 520)
    sheet.write("Table 1. Service plan", 40, 40, font)
    service.draw(sheet, (40, 55), "three")
    sheet.write("Table 2. Parts made today", 40, 345, font)
    shifts.draw(sheet, (40, 360), "grid", "grey header", align=1)
    rows = [["\n".join(lines) for lines in row] for row in service.lines] + SHIFTS.rows
    samples["two_tables.png"] = sheet.scanned(random)[0], {"rows": rows}
    save_samples("read_table", samples)


if __name__ == "__main__":
    main()
