#!/bin/sh
# Generates `configure` in a checkout.
set -eu
cd "$(dirname "$0")"
mkdir -p m4
exec autoreconf --install
