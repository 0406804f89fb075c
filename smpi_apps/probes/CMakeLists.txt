orrery_app(overhead overhead.c probe.c)
orrery_app(post-work-wait post_work_wait.c probe.c)
orrery_app(polling polling.c probe.c)
orrery_app(queue queue.c probe.c)
