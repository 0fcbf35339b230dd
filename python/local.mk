## The Python package. pip builds it, by pyproject.toml; make only tests it.

EXTRA_DIST += pyproject.toml python bench/from_python.py examples/phase_retrieval.py
LONG_TESTS += python/tests/pytest.sh

.PHONY: check-python clean-python
check-python: libclnum.la
	$(AM_TESTS_ENVIRONMENT) $(srcdir)/python/tests/pytest.sh

clean-local: clean-python
clean-python:
	rm -rf python-env

dist-hook:
	cd $(distdir)/python && chmod -R u+w . && rm -rf __pycache__ */__pycache__ clnum/_declarations.py clnum/libclnum.so
