// Runs in a frame's isolated world, without the engine. A window numbers the timers of all its worlds in one row.

for (let id = setTimeout(() => {}); id > 0; id--) clearTimeout(id);
