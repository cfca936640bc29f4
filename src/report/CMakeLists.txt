tw_add_part(report
  SOURCES chart.c cut.c figure.c html.c outline.c page.c pattern.c plane.c plots.c quantity.c series.c table.c
  USES output
  LIBRARIES PkgConfig::JANSSON)
