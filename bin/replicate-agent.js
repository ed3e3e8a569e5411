#!/usr/bin/env node
import "../apps/cli/dist/main.js";
