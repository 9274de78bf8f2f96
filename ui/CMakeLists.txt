sparsescope_layer(ui UNITED FOLDERS board document jobs lessons models panels paper report views window
                  PUBLIC sparsescope-workspace Qt6::Widgets Qt6::PrintSupport
                         QCustomPlotQt6::QCustomPlotQt6
                  PRIVATE Qt6::Svg)
target_sources(sparsescope-ui PRIVATE ${PROJECT_SOURCE_DIR}/resources/resources.qrc)
set_target_properties(sparsescope-ui PROPERTIES AUTOMOC ON AUTORCC ON)
