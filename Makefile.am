ACLOCAL_AMFLAGS = -I .aux

AM_CPPFLAGS = -D_XOPEN_SOURCE=700 -DDG_DATA_DIRECTORY='"$(pkgdatadir)"' \
	-I$(srcdir)/lib -I$(srcdir)/lib/include -I$(srcdir)/components \
	$(DEPS_CFLAGS) $(JANSSON_CFLAGS) $(CHECK_CFLAGS)

# Without contraction, results do not depend on whether the target can fuse a multiply and an add.
AM_CFLAGS = -std=c11 -ffp-contract=off -fno-math-errno -fvisibility=hidden \
	-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla $(EXTRA_CFLAGS)

# ---- The library ----

noinst_LTLIBRARIES = libbase.la libcore.la

libbase_la_SOURCES = \
	lib/base/columns.c \
	lib/base/encoding.c \
	lib/base/errors.c \
	lib/base/errors.h \
	lib/base/field.c \
	lib/base/field.h \
	lib/base/files.c \
	lib/base/files.h \
	lib/base/geometry.c \
	lib/base/geometry.h \
	lib/base/heap.c \
	lib/base/heap.h \
	lib/base/map.c \
	lib/base/map.h \
	lib/base/number.c \
	lib/base/number.h \
	lib/base/pool.c \
	lib/base/pool.h \
	lib/base/random.h \
	lib/base/table.c \
	lib/base/table.h \
	lib/base/text.c \
	lib/base/text.h \
	lib/base/units.c \
	lib/base/units.h \
	lib/base/value.c \
	lib/base/value.h \
	lib/base/value_parse.c \
	lib/base/values.c \
	lib/base/values.h

libcore_la_SOURCES = \
	components/bench/dynamometer.c \
	components/bench/shaft.c \
	components/bench/torque_source.c \
	components/bodies/body.c \
	components/bodies/body.h \
	components/bodies/box.c \
	components/bodies/box.h \
	components/brakes/brake.c \
	components/component.h \
	components/couplings/clutch.c \
	components/couplings/torque_converter.c \
	components/electric/battery.c \
	components/electric/electric_motor.c \
	components/engines/brochure.c \
	components/engines/brochure.h \
	components/engines/engine.c \
	components/flow.h \
	components/gearing/differential.c \
	components/gearing/gear.c \
	components/gearing/shift.c \
	components/gearing/shift.h \
	components/gearing/shift_schedule.c \
	components/gearing/shift_schedule.h \
	components/gearing/torque_splitter.c \
	components/gearing/transfer_case.c \
	components/gearing/transmission.c \
	components/housing.c \
	components/housing.h \
	components/joints/joint.h \
	components/joints/rows.c \
	components/joints/types.c \
	components/registry.c \
	components/tangent.c \
	components/tangent.h \
	components/wheels/contact.c \
	components/wheels/soil.c \
	components/wheels/tires.c \
	components/wheels/touch.c \
	components/wheels/tread.c \
	components/wheels/tread.h \
	components/wheels/wheel.c \
	components/wheels/wheel.h \
	lib/graph/assign.c \
	lib/graph/compile.c \
	lib/graph/compiler.h \
	lib/graph/connections.c \
	lib/graph/expand.c \
	lib/graph/interfaces.c \
	lib/graph/layer.c \
	lib/graph/layer.h \
	lib/graph/mechanics.c \
	lib/graph/model.h \
	lib/graph/names.c \
	lib/graph/names.h \
	lib/graph/parts.c \
	lib/graph/remove.c \
	lib/graph/signals.c \
	lib/graph/syntax.c \
	lib/ground/api.c \
	lib/ground/formula.c \
	lib/ground/grid.c \
	lib/ground/ground.c \
	lib/ground/ground.h \
	lib/ground/heights.c \
	lib/ground/heights.h \
	lib/ground/heights_box.c \
	lib/ground/heights_wheel.c \
	lib/ground/hierarchy.c \
	lib/ground/iso8608.c \
	lib/ground/loop.c \
	lib/ground/mesh.c \
	lib/ground/mesh.h \
	lib/ground/mesh_box.c \
	lib/ground/mesh_wheel.c \
	lib/ground/plane.c \
	lib/ground/probe.c \
	lib/ground/probe.h \
	lib/ground/relief.h \
	lib/ground/shapes.c \
	lib/ground/soils.c \
	lib/scene/driver.c \
	lib/scene/driver_keys.c \
	lib/scene/events.c \
	lib/scene/fleet.c \
	lib/scene/joints.c \
	lib/scene/keys.c \
	lib/scene/log.c \
	lib/scene/read.c \
	lib/scene/road.c \
	lib/scene/road.h \
	lib/scene/road_load.c \
	lib/scene/road_materials.c \
	lib/scene/road_shapes.c \
	lib/scene/road_terrain.c \
	lib/scene/run.c \
	lib/scene/scene.h \
	lib/scene/timelines.c \
	lib/script/access.c \
	lib/script/library.c \
	lib/script/ordering.c \
	lib/script/program.c \
	lib/script/program.h \
	lib/script/runtime.c \
	lib/script/runtime.h \
	lib/script/sandbox.c \
	lib/script/sandbox.h \
	lib/script/vectors.c \
	lib/sim/access.c \
	lib/sim/apply.c \
	lib/sim/clearance.c \
	lib/sim/context.c \
	lib/sim/footing.c \
	lib/sim/joints.c \
	lib/sim/mechanics.c \
	lib/sim/model.c \
	lib/sim/place.c \
	lib/sim/posture.c \
	lib/sim/posture.h \
	lib/sim/refusal.c \
	lib/sim/run.c \
	lib/sim/signals.c \
	lib/sim/targets.c \
	lib/sim/tire.c \
	lib/sim/vehicle.c \
	lib/sim/vehicle.h \
	lib/solver/active_set.c \
	lib/solver/body.c \
	lib/solver/element.c \
	lib/solver/eliminate.c \
	lib/solver/internal.h \
	lib/solver/joint.c \
	lib/solver/joint.h \
	lib/solver/layout.c \
	lib/solver/layout.h \
	lib/solver/linkage.c \
	lib/solver/linkage.h \
	lib/solver/mesh.c \
	lib/solver/pairs.h \
	lib/solver/solve.c \
	lib/solver/sparse.c \
	lib/solver/sparse.h \
	lib/solver/start.c \
	lib/solver/start.h \
	lib/solver/system.c \
	lib/solver/system.h \
	lib/solver/tree.c \
	lib/terrain/asc.c \
	lib/terrain/bin.c \
	lib/terrain/degrees.c \
	lib/terrain/format.c \
	lib/terrain/gaps.c \
	lib/terrain/geotiff.c \
	lib/terrain/internal.h \
	lib/terrain/layout.c \
	lib/terrain/obj.c \
	lib/terrain/png.c \
	lib/terrain/polygon.c \
	lib/terrain/terrain.h \
	lib/terrain/tiff_file.c \
	lib/terrain/tiff_file.h \
	lib/terrain/tiff_keys.c \
	lib/terrain/tiff_samples.c \
	lib/terrain/words.c \
	lib/tire/coefficients.c \
	lib/tire/coefficients.h \
	lib/tire/formula.c \
	lib/tire/formula.h \
	lib/tire/header.c \
	lib/tire/magic_formula.h \
	lib/tire/ranges.c \
	lib/tire/read.c \
	lib/tire/secant.c \
	lib/tire/syntax.c \
	lib/tire/tir.h \
	lib/tire/truncation.c \
	lib/xml/reader.c \
	lib/xml/reader.h \
	lib/yaml/reader.c \
	lib/yaml/reader.h \
	lib/yaml/values.c
libcore_la_LIBADD = libbase.la $(DEPS_LIBS)

lib_LTLIBRARIES = libdrivegraph.la
libdrivegraph_la_SOURCES =
libdrivegraph_la_LIBADD = libcore.la
libdrivegraph_la_LDFLAGS = -version-info $(LIBRARY_VERSION) -no-undefined

include_HEADERS = lib/include/drivegraph.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = drivegraph.pc

# ---- The command ----

# It carries the library inside it, so that build/drivegraph is the real program and not a wrapper.
bin_PROGRAMS = drivegraph
drivegraph_SOURCES = \
	lib/cli/cli.h \
	lib/cli/curves.c \
	lib/cli/describe.c \
	lib/cli/describe_json.c \
	lib/cli/describe_markdown.c \
	lib/cli/diagram.c \
	lib/cli/fields.c \
	lib/cli/ground.c \
	lib/cli/main.c \
	lib/cli/new.c \
	lib/cli/options.c \
	lib/cli/output.c \
	lib/cli/reconfigure.c \
	lib/cli/report.c \
	lib/cli/run.c \
	lib/cli/schema.c \
	lib/cli/summary.c \
	lib/cli/summary.h \
	lib/cli/tire.c
drivegraph_LDADD = libcore.la $(JANSSON_LIBS)

# Tells the command, until it is installed, where the shipped files are.
noinst_DATA = source-tree
source-tree: Makefile
	$(AM_V_GEN)echo '$(abs_top_srcdir)' >$@
CLEANFILES = source-tree $(EXTRA_PROGRAMS)

# ---- Shipped files ----

nobase_dist_pkgdata_DATA = \
	components/couplings/pickup_converter.xml \
	components/couplings/truck_converter.xml \
	components/engines/diesel_133kw.xml \
	components/engines/diesel_205kw.xml \
	components/engines/petrol_115kw.xml \
	components/gearing/pickup_automatic_6.xml \
	components/gearing/pickup_differential.xml \
	components/gearing/truck_automatic_5.xml \
	components/gearing/truck_differential.xml \
	components/wheels/loader_wheel.xml \
	components/wheels/pickup_wheel.xml \
	components/wheels/sedan_205_55r16.tir \
	components/wheels/sedan_wheel.xml \
	components/wheels/truck_wheel.xml \
	examples/abs.yaml \
	examples/abs_8x8.xml \
	examples/assisted_4x4.xml \
	examples/banked_turn.yaml \
	examples/crater.yaml \
	examples/demo.yaml \
	examples/fleet.yaml \
	examples/hill.yaml \
	examples/hill_start.yaml \
	examples/host.c \
	examples/jump.yaml \
	examples/loading.yaml \
	examples/loop.yaml \
	examples/obstacle_course.obj \
	examples/obstacle_course.yaml \
	examples/soft.yaml \
	examples/stall.yaml \
	examples/towing.yaml \
	examples/town.csv \
	examples/town.yaml \
	graphs/awd_4x4.xml \
	graphs/awd_6x6.xml \
	graphs/awd_8x8.xml \
	graphs/driven_axle.xml \
	graphs/hub_drive.xml \
	graphs/hybrid_4x4.xml \
	graphs/loader.xml \
	graphs/manual_4x4.xml \
	graphs/sedan_comfort.xml \
	graphs/skid_8x8.xml \
	graphs/towing_4x4.xml \
	graphs/trailer.xml \
	scripts/abs.lua \
	scripts/ackermann.lua \
	scripts/automatic_lock.lua \
	scripts/brake_bias.lua \
	scripts/converter_lockup.lua \
	scripts/cruise_control.lua \
	scripts/parallel_hybrid.lua \
	scripts/skid_steering.lua \
	scripts/stability_control.lua \
	scripts/traction_control.lua \
	scripts/waist_steering.lua \
	scripts/wheel_positioner.lua

dist_doc_DATA = \
	LICENSE \
	README.md \
	doc/api.md \
	doc/awd_8x8.svg \
	doc/components.md \
	doc/graphs.md \
	doc/ground.md \
	doc/lua.md \
	doc/powertrain.md \
	doc/scenes.md \
	doc/solver.md \
	doc/tires.md \
	doc/tutorial.md

EXTRA_DIST = quickstart lib/drivegraph.exports

update-docs: drivegraph$(EXEEXT) source-tree
	./drivegraph describe --markdown >$(srcdir)/doc/components.md
	./drivegraph diagram awd_8x8.xml --shafts | dot -Tsvg -o $(srcdir)/doc/awd_8x8.svg

# ---- The benchmark ----

EXTRA_PROGRAMS = tests/bench/bench tests/bench/terrain
tests_bench_bench_SOURCES = tests/bench/bench.c tests/bench/course.c tests/bench/course.h
tests_bench_bench_LDADD = libcore.la
tests_bench_terrain_SOURCES = tests/bench/terrain.c tests/bench/course.c tests/bench/course.h
tests_bench_terrain_LDADD = libcore.la

bench: $(EXTRA_PROGRAMS)
	DRIVEGRAPH_DATA='$(abs_top_srcdir)' tests/bench/bench awd_8x8 awd_6x6 awd_4x4
	DRIVEGRAPH_DATA='$(abs_top_srcdir)' tests/bench/terrain

.PHONY: bench update-docs

include tests/Makefile.am
